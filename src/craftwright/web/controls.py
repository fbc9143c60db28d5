"""Form controls, worked out from the declarations of a command's options.

An option's type decides its kind of control, its help becomes the hint, and an option that names a record
becomes a list of the campaign's records. So a new option has a control as soon as it is declared.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal, get_args

from craftwright import rulesets
from craftwright.app.campaign import Campaign
from craftwright.app.reports.status import Status
from craftwright.app.server.seats import Seat
from craftwright.campaign.commands.base import Command, WhoHolds
from craftwright.engine.options import Declared, options_of
from craftwright.rulesets.commands import VERBS
from craftwright.web.forms import Pairs

# These keep a bot's repeated or late request safe. A person has nothing to choose in them.
_FOR_PROGRAMS = {"work": {"downtime", "last_job", "hold_dice"}}
# Each of these says the same as another option or command, which has the control.
_SECOND_SPELLINGS = {"stack", "design.price", "design.decorated", "design.bought_heads"}

# Labels for the options whose names do not read well as they are.
_LABELS = {
    "allow": "Also use materials from",
    "bad_thing": "On a complete failure",
    "by": "Artisan",
    "cast": "Cast, not wrought",
    "count": "How many",
    "covers": "Locations covered",
    "day_hours": "Hours a day",
    "dex": "DEX",
    "done": "Work made so far",
    "edu": "EDU",
    "fast": "Diamonds on speed",
    "favour": "Favours now",
    "free_time": "Work between downtimes",
    "friendly": "A friendly community",
    "goods": "It has goods to sell",
    "kinds": "Fitted for",
    "lost": "Points lost",
    "mend": "Or mend",
    "mint": "It must be Mint",
    "ml": "ML",
    "noise_price": "Price of noise",
    "owed": "Waste owed",
    "per_day": "Most value a day",
    "proxies": "Borrowed skills",
    "real": "Roll my own dice",
    "recipient": "Make it for",
    "sell": "Sell it when it is made",
    "slight": "Slights now",
    "starts": "Starting date",
    "take_mint": "Take Mint if earned",
    "tools": "Proper tools",
    "virtual_only": "Virtual dice only",
    "wage": "Wage a day",
    "wants": "What is in it",
    "within_hours": "Deadline",
    "worked": "Hours worked",
    "worker_months": "Months for one worker",
}
# Hints for the options whose help is about the command line, or only repeats the label.
_HINTS = {
    "dex": "",
    "edu": "",
    "name": "",
    "options": "Each option of the trade, with any count or supplier's ML.",
    "proxies": "Who supplies each secondary skill, like “Mineralogy=Brand”.",
    "skills": "Each skill and its ML, like “Weaponcraft 72, Metalcraft 61”.",
    "wants": "Like “2 daggers, spear”.",
}


@dataclass(frozen=True)
class Control:
    """How one option is drawn. `choices` are the (value, label) pairs of a "select" or of "ticks"."""

    name: str
    kind: Literal["text", "tick", "select", "ticks"]
    label: str
    hint: str
    choices: Pairs
    is_required: bool
    is_ticked: bool = False
    is_whole_number: bool = False

    @property
    def position(self) -> tuple[bool, bool]:
        """A key that sorts what is required first, and the reason for the log last."""
        return self.name == "reason", not self.is_required


def commands_for(seat: Seat, ruleset: str) -> dict[str, type[Command]]:
    """Return the commands that a seat may give or propose under a ruleset, by verb."""
    own = rulesets.bench(ruleset).verbs
    return {verb: own[verb] for verb in VERBS if verb in own and (seat.is_gm or own[verb].rights != "gm")}


def controls_of(verb: str, campaign: Campaign, status: Status, seat: Seat) -> dict[str, Control]:
    """Return a control for each option of a command that the seat may use, by the option's name.

    An option that names a record has no control while the campaign has no such record, unless it is required.
    """
    found = {}
    lists = _Lists(verb, campaign, status, seat)
    for declared in options_of(rulesets.bench(status.ruleset).verbs[verb]):
        name = ".".join(declared.path)
        if name in _SECOND_SPELLINGS or name in _FOR_PROGRAMS.get(verb, ()):
            continue
        if declared.option.gm == "only" and not seat.is_gm:
            continue
        choices = lists.choices_for(declared)
        if choices != [] or declared.field.is_required():
            found[name] = _control(declared, choices)
    return found


def _control(declared: Declared, choices: Pairs | None) -> Control:
    name, last, field = ".".join(declared.path), declared.path[-1], declared.field
    label = _LABELS.get(last, last.replace("_", " ").capitalize())
    hint, is_required = _HINTS.get(last, declared.option.help), field.is_required()
    if choices is not None:
        hint = "" if declared.option.positional and is_required else hint
        return Control(name, "ticks" if declared.takes_many else "select", label, hint, choices, is_required)
    if declared.kinds == {bool}:
        return Control(name, "tick", hint.removesuffix("."), "", [], False, is_ticked=bool(field.default))
    if bool in declared.kinds:
        return Control(name, "select", label, hint, [("true", "Yes"), ("false", "No")], False)
    if last == "days":
        hint = f"A number alone means days. {hint}"
    elif declared.option.shape.endswith("TIME"):
        hint = f"A number alone means hours. {hint}"
    # A phone's keypad of digits has no minus sign, so only what cannot be negative gets it.
    is_whole_number = last in ("count", "seed", "times") and str not in declared.kinds
    return Control(name, "text", label, hint, [], is_required, is_whole_number=is_whole_number)


@dataclass
class _Lists:
    """The records that the options of one command can name."""

    verb: str
    campaign: Campaign
    status: Status
    seat: Seat

    def choices_for(self, declared: Declared) -> Pairs | None:
        """Return what an option can name, or None if its value is typed."""
        status = self.status
        lists: dict[tuple[str, ...], Callable[[], Pairs]] = {
            ("who",): lambda: self._actors(declared),
            ("character", "crafter", "recipient"): lambda: _named(status.characters),
            ("to", "heir"): lambda: _named([*status.characters, status.stash]),
            ("assistants", "crew", "designer", "smith"): lambda: _named(
                [*status.characters, *status.hirelings]
            ),
            ("hireling",): lambda: _named(status.hirelings),
            ("by",): lambda: _named(status.artisans),
            ("artisan",): lambda: _named([*status.artisans, *status.artisans_elsewhere]),
            ("source", "allow"): lambda: _named([*status.sources, *status.sources_elsewhere]),
            ("workshop", "workshops"): lambda: _named([*status.workshops, *status.workshops_elsewhere]),
            ("town",): self._towns,
            ("item", "mend"): self._items,
            ("job",): lambda: [(j.id, f"{c.name}: {j.name}") for c in status.characters for j in c.jobs],
            ("trade",): lambda: [(trade, trade.capitalize()) for trade in status.rules.trades],
            ("kinds",): self._kinds,
        }
        return next((make() for names, make in lists.items() if declared.path[-1] in names), None)

    def _actors(self, declared: Declared) -> Pairs:
        # A crafter may send an assistant away, so `leave` can name anyone.
        anyone = self.seat.is_gm or self.verb == "leave"
        people = _named(c for c in self.status.characters if anyone or c.id == self.seat.who)
        return people + _named([self.status.stash]) if declared.option in get_args(WhoHolds) else people

    def _towns(self) -> Pairs:
        towns = _named(self.status.towns)
        if towns and self.verb not in ("travel", "edit-town", "remove"):
            towns.append(("everywhere", "Everywhere"))
        return towns

    def _items(self) -> Pairs:
        items = sorted(self.campaign.items().items, key=lambda item: item.owner != self.seat.who)
        return [(item.id, f"{item.owner_name}: {item.name} ({item.state})") for item in items]

    def _kinds(self) -> Pairs:
        with self.campaign.view() as view:
            return [(kind, kind) for kind in view.bench.desk_facts(view)["kinds"]]


def _named(records: Iterable[Any]) -> Pairs:
    return [(record.id, record.name) for record in records]
