"""Who may do what. The GM may do anything; a player acts for one character, and proposes the rest."""

from dataclasses import dataclass, field

from craftwright.campaign import commands as c
from craftwright.campaign.handlers import given
from craftwright.campaign.records import GM, Character, Item, Proposal, Stash
from craftwright.campaign.view import View
from craftwright.campaign.work import question
from craftwright.core.errors import Forbidden
from craftwright.core.model import Request
from craftwright.core.needs import Choice, Roll

# Commands that a player may propose whole, and the fields of others that are the GM's to set.
_PROPOSED = (c.Hire, c.AddWorkshop, c.EditWorkshop, c.AddSource, c.EditSource, c.SetArticle)
_BENCH = ("stars", "modifier", "shift")
_GM_FIELDS: dict[type[c.Command], tuple[str, ...]] = {
    c.Start: (*_BENCH, "price", "allow", "worked", "done", "excelled", "marred"),
    c.Repair: _BENCH,
    c.Gather: (),
    c.Salvage: (),
    c.Buy: ("price",),
    c.BuyMaterials: (),
    c.Sell: ("price",),
    c.Mend: ("price",),
    c.Give: (),
    c.Use: (),
    c.Damage: (),
    c.Work: ("seed",),
    c.Answer: (),
    c.Correct: ("dice", "roll"),
    c.EditCharacter: (),
    c.EditJob: ("modifier", "shift", "allow"),
    c.Abandon: (),
    c.Leave: (),
}
_ADJUSTMENTS: dict[type[c.Command], tuple[str, ...]] = {
    c.EditCharacter: ("edu", "dex", "skills"),
    c.EditJob: ("done", "worked", "owed"),
}
_TERMS = {
    "done": "work made on paper",
    "worked": "hours worked on paper",
    "excelled": "a complete success on paper:",
    "allow": "materials from",
    "options": "with",
}
_PLAYERS_DESIGN = {"complexity", "area", "material", "ounces", "stones", "options", "cast"}


@dataclass
class Consent:
    """Whose agreement a command needs, and to what."""

    needs: list[str] = field(default_factory=list)
    terms: list[str] = field(default_factory=list)

    def ask(self, who: str, *terms: str) -> None:
        self.needs += [who] if who not in self.needs else []
        self.terms += terms


def check_seat(view: View, seat: str) -> None:
    if seat != GM and ((character := view.maybe(seat)) is None or character.gone):
        raise Forbidden("Your character is no longer in the campaign.", "Ask the GM for a new link.")


def consent_for(view: View, seat: str, command: c.Command) -> Consent:
    """Refuse what this seat may never do, and say whose agreement the rest needs."""
    consent = Consent()
    if seat == GM:
        return consent
    check_seat(view, seat)
    if isinstance(command, c.Approve | c.Decline):
        proposal = view.owned(Proposal, command.proposal)
        if given(command, *{"price"} & type(command).model_fields.keys()):
            raise Forbidden("Only the GM sets a price.", "Agree to it as it stands, or decline.")
        if seat not in proposal.needs and not (isinstance(command, c.Decline) and seat == proposal.owner):
            raise Forbidden("That proposal is not yours to settle.", "It waits for someone else.")
        return consent
    if isinstance(command, _PROPOSED):
        consent.ask(GM)
        return consent
    if type(command) not in _GM_FIELDS or given(command, *_ADJUSTMENTS.get(type(command), ())):
        raise Forbidden("Only the GM can do that.", "Ask the GM.")
    _check_own(view, seat, command, consent)
    _check_dice(view, seat, command, consent)
    _ask_gm(consent, command, *_GM_FIELDS[type(command)])
    if choices := getattr(command, "choices", None):
        _ask_gm(consent, choices, "noise_price")
    if isinstance(command, c.Start):
        design = command.design
        _ask_gm(consent, design, *(type(design).model_fields.keys() - _PLAYERS_DESIGN))
        if design.cast is False or any(design.options.values()):
            _ask_gm(consent, design, "cast", "options")
    if isinstance(command, c.AtBench):
        helpers = [
            *command.assistants,
            *command.proxies.values(),
            *getattr(command, "crew", ()),
            getattr(command, "smith", None),
        ]
        for helper in (view.worker(name, "assistants") for name in helpers if name):
            if isinstance(helper, Character) and helper.id != seat:
                consent.ask(helper.id)
    if isinstance(command, c.Repair) and (owner := view.owned(Item, command.item).owner) not in (
        seat,
        Stash.kind,
    ):
        consent.ask(owner)
    return consent


def _ask_gm(consent: Consent, request: Request, *fields: str) -> None:
    if values := given(request, *sorted(fields)):
        consent.ask(
            GM,
            *(f"{_TERMS.get(name, name.replace('_', ' '))} {_text(value)}" for name, value in values.items()),
        )


def _text(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} {ml or ''}".strip() for name, ml in value.items())
    return (
        ", ".join(value)
        if isinstance(value, tuple | list)
        else {True: "yes", False: "no"}[value]
        if isinstance(value, bool)
        else str(value)
    )


def _check_own(view: View, seat: str, command: c.Command, consent: Consent) -> None:
    who = getattr(command, "who", None)
    if isinstance(command, c.Leave):
        owners = [view.job(command.job).owner, view.worker(command.who, "who").id]
    elif isinstance(command, c.EditJob | c.Abandon):
        owners = [view.job(command.job).owner]
    else:
        owners = [view.holder(who).id] if who else []
    if isinstance(command, c.Give) and owners == [Stash.kind]:
        consent.ask(GM)
    elif seat not in owners:
        raise Forbidden(f"You act only for {view.name(seat)}.", "Ask the GM, or that character's player.")


def _check_dice(view: View, seat: str, command: c.Command, consent: Consent) -> None:
    typed = isinstance(command, c.Work) and bool(command.dice or command.outcomes or command.real)
    if isinstance(command, c.Answer):
        text = " ".join(command.answer).lower()
        for need in (question(view, job) for job in view.jobs(seat) if command.prompt in (None, job.prompt)):
            typed |= isinstance(need, Roll) and text != "virtual"
            if isinstance(need, Choice) and need.purpose.endswith("shift") and need.check(text) != "0":
                consent.ask(GM, f"shift {text}")
    if typed and view.settings.virtual_only:
        raise Forbidden("The GM requires virtual dice.", "Let Craftwright roll.", "answer")
