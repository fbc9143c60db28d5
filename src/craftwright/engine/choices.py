"""Standing choices, and the advice that serves their goal."""

from collections.abc import Sequence
from typing import Annotated, Self

from pydantic import PrivateAttr

from craftwright.core.card import Card, Table
from craftwright.core.model import Amount, Model, Report, Request
from craftwright.engine.options import Option

CHOOSING = "Choices and goals"


class BaseChoices(Request):
    """The choices that a player makes in advance, and the goal that advice should aim for."""

    within_hours: Annotated[
        Amount | None,
        Option(
            "A deadline in hours, like “9 days”, or a campaign's date.",
            "TIME",
            "--within-hours --within",
            CHOOSING,
        ),
    ] = None
    _due: str = PrivateAttr("")

    @property
    def due(self) -> str:
        """The deadline as a date, in words that can follow “by”. It is empty for a one-off job."""
        return self._due

    def due_by(self, words: str) -> Self:
        """Return the same choices, with these words for their deadline."""
        named = self.model_copy()
        named._due = words
        return named

    @property
    def takes_advice(self) -> bool:
        """Whether these choices follow advice that can be slow to work out."""
        return False


class AdvisedOption(Model):
    """One answer to a choice, with its chance of the goal and its mean figures."""

    answer: str
    label: str
    effect: str
    figures: str
    chance: float | None
    cost: float | None = None
    hours: float | None = None
    value: float | None = None


class Advice(Report):
    """Advice on a choice.

    Attributes:
        goal: What the advice aims for, in words.
        best: The answer to give.
        impossible: Why the goal that was asked for cannot be reached, if it cannot.
        options: Every option and its effect, with the best first.
    """

    goal: str
    best: str
    impossible: str | None
    options: list[AdvisedOption]

    @classmethod
    def of(
        cls, aim: str, impossible: str | None, options: Sequence[AdvisedOption], more: str = ""
    ) -> "Advice":
        """Build the advice and its card.

        Args:
            aim: What the advice aims for, in words.
            impossible: Why the goal that was asked for cannot be reached, if it cannot.
            options: The options, with the best first.
            more: A sentence to add after the recommendation.

        Returns:
            Advice to take the first option.
        """
        lead = " ".join(filter(None, [impossible, f"For {aim}: {options[0].label}.", more]))
        rows = tuple((option.label, option.effect, option.figures) for option in options)
        card = Card("Advice", lead, tables=(Table("", ("Option", "Effect", "From here"), rows),))
        return cls(card=card, goal=aim, best=options[0].answer, impossible=impossible, options=list(options))
