"""What every command is, and the options and wording that many share."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.effects import Effects
from craftwright.campaign.state.records import GM, JobRecord
from craftwright.campaign.state.view import View
from craftwright.core.errors import Illegal, about
from craftwright.core.model import Amount, Document, Label, Remark
from craftwright.core.numbers import Typed
from craftwright.engine.options import Argument, Option, given
from craftwright.engine.rules import Article
from craftwright.engine.ruleset import Described

Name = Annotated[Label, Argument("Its name.")]
Rename = Annotated[Label | None, Option("A new name.", "NAME")]
Who = Annotated[Label, Argument("A character.")]
WhoHolds = Annotated[Label, Argument("A character, or “stash”.")]
WhichJob = Annotated[Label, Argument("A job's name or number.")]
WhichItem = Annotated[Label, Argument("An item's name or number.")]
Reason = Annotated[Remark, Option("Why, for the log.", "TEXT")]
MOST = 100_000
Some = Annotated[int, Field(ge=1, le=MOST)]
Serial = Annotated[int, Field(ge=1, le=10**12)]
Rights = Literal["own", "proposal", "gm"]
Consents = dict[str, list[str]]


class Command(Described):
    """Something to be done to a campaign.

    Attributes:
        words: Its name on the command line, if that is not its `verb`.
        subject: The heading that it is listed under, in the help and on the page of all actions.
        rights: Whether a player may give it for their `own` character, only as a `proposal`, or never.
        is_agreed_already: Whether it may take from others without asking, as work on a started job may.
        confirm: When to show the preview first. "unseen sums" is when it moves coin that was not typed.
        sums: The fields in which a user types the coin that will move.
    """

    verb: ClassVar[str]
    words: ClassVar[str] = ""
    subject: ClassVar[Literal["people", "goods", "jobs", "record"]] = "people"
    rights: ClassVar[Rights] = "gm"
    remarks_come_first: ClassVar[bool] = False
    is_agreed_already: ClassVar[bool] = False
    confirm: ClassVar[Literal["always", "unseen sums", "never"]] = "unseen sums"
    sums: ClassVar[tuple[str, ...]] = ("price", "coin", "amount", "materials")

    @classmethod
    def summary(cls) -> str:
        """Return the command's help text, which is the docstring of the class that declares its verb."""
        return next(base.__doc__ or "" for base in cls.__mro__ if "verb" in vars(base))

    def apply(self, draft: Draft) -> None:
        """Put the command's events on the draft, or refuse it."""
        raise NotImplementedError(self.verb)

    def actors(self, view: View) -> list[str]:
        """Return the ids of the characters whose players may give this command."""
        who = getattr(self, "who", None)
        return [view.holder(who).id] if who else []

    def consents(self, view: View, seat: str) -> Consents:
        """Return who must agree to a player's command, and to what, beyond what options and effects need."""
        return {}

    def describe(self, trial: Draft) -> str:
        """Return the command in one sentence, given a dry run of it."""
        if not trial.events:
            return "Nothing would change."
        return str(trial.facts.get("summary", trial.events[0].text))

    def remarks(self, view: View) -> list[str]:
        """Return anything beyond its effects that someone should know before they agree to the command."""
        return []

    def jobs_worked(self, view: View) -> list[JobRecord]:
        """Return the jobs that the command sets people to work on, so that a preview can time them."""
        return []

    def pinned(self, view: View) -> Document:
        """Return fields that keep the command's meaning fixed while it waits, such as how many “all” is."""
        return {}

    def needs_confirming(self, effects: Effects) -> bool:
        """Return whether a person should see the preview before the command is given."""
        if self.confirm != "unseen sums":
            return self.confirm == "always"
        is_sum_unseen = bool(effects.coin) and not (self.sums and given(self, *self.sums))
        # A job that changes an item as it starts, as salvage does, has destroyed it.
        destroys = any(job.item for job in effects.jobs) and bool(effects.items)
        return is_sum_unseen or destroys


def check_downtime(view: View, number: int | None) -> None:
    """Refuse a command that was meant for another downtime. 0 means between downtimes, and None means any."""
    if number not in (None, view.downtime_number):
        cause = "That downtime is over." if number else "A downtime has opened since then."
        raise Illegal(cause, "Look again at where things stand.")


def money(view: View, amount: Typed, field: str) -> Fraction:
    with about(field):
        return Fraction(view.rules.money(amount))


def in_coins(view: View, amount: Fraction, field: str) -> Fraction:
    """Return a typed amount of money, or refuse it if it cannot be paid exactly in coins."""
    coins = view.rules.coins
    if (above := coins.payable(amount)) != amount:
        nearest = f"{coins.show(coins.receivable(amount))} or {coins.show(above)}"
        raise Illegal("That amount is finer than the smallest coin.", f"Make it {nearest}.", field)
    return amount


def change_in(text: Amount, read: Callable[[Typed], Fraction | int], field: str) -> Fraction:
    """Read a signed amount, such as `-2 gp`."""
    size = str(text).strip()
    with about(field):
        return Fraction(read(size.lstrip("+-−"))) * (-1 if size.startswith(("-", "−")) else 1)


def because(reason: str) -> str:
    return f" ({reason})" if reason else ""


def note_changes(
    draft: Draft, title: str, changes: list[str], reason: str = "", *who: str, **facts: Any
) -> None:
    """Log an edit, or refuse one that would change nothing."""
    if not draft.has_changes:
        raise Illegal(f"That would change nothing about {title}.", "Give something to change.")
    draft.note("edit", f"{title}: {', '.join(changes)}{because(reason)}.", *who, **facts)


def value_text(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} {entry or ''}".strip() for name, entry in value.items())
    if isinstance(value, tuple | list):
        return ", ".join(value) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value)


def described(fields: Document, record: object = None) -> list[str]:
    """Describe each field that differs from the record's, like `stars now 4`."""
    changed = {name: value for name, value in fields.items() if getattr(record, name, None) != value}
    return [_change_text(name.replace("_", " "), value) for name, value in changed.items()]


def _change_text(label: str, value: object) -> str:
    if isinstance(value, bool):
        return f"“{label}” is now {'on' if value else 'off'}"
    return f"{label} now {value_text(value)}"


def consents_to_buy(articles: Iterable[Article | None]) -> Consents:
    """Return whose agreement a player needs to buy these. None stands for something unlisted."""
    terms = [f"buying {article.name}, which is scarce" for article in articles if article and article.scarce]
    return {GM: terms} if terms else {}
