"""A three-way merge of one character's figures: as last imported, as they are here, and as in the file."""

from collections import Counter
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, TypeVar

from craftwright.core.names import key, words
from craftwright.engine.conflicts import Conflict, Side, answer_for

T = TypeVar("T")
N = TypeVar("N", int, Fraction)
_MAX_ID_LENGTH = 80


class Merge:
    """Decides each figure of one character, and collects the `conflicts` that only the GM can decide."""

    def __init__(self, who: str, answers: Mapping[str, Side]) -> None:
        self._who, self._answers = who, answers
        self._times_used = Counter[str]()
        self.conflicts: list[Conflict] = []

    def figure(
        self, what: str, was: T, here: T, sheet: T, show: Callable[[Any], str] = str, both: T | None = None
    ) -> T:
        """Return the figure to keep. It stays as it is here while a conflict has no answer.

        Args:
            what: What the figure is, such as "coin".
            was: The figure in the file at the last import.
            here: The figure in the campaign now.
            sheet: The figure in the file now.
            show: Puts a figure into words.
            both: The result of both changes, if they can be added up.
        """
        if sheet in (was, here):
            return here
        if here == was:
            return sheet
        figures: dict[Side, T] = {"sheet": sheet, "here": here}
        if both is not None:
            figures["both"] = both
        shown = {side: show(figure) for side, figure in figures.items()}
        conflict = Conflict(id=self._new_id(what), who=self._who, what=what, was=show(was), figures=shown)
        answer = answer_for(conflict, self._answers)
        self.conflicts.append(conflict.model_copy(update={"answer": answer}))
        return figures[answer or "here"]

    def amount(self, what: str, was: N, here: N, sheet: N, show: Callable[[Any], str] = "{:,}".format) -> N:
        """Like `figure`, for an amount. Both changes together never take it below 0."""
        return self.figure(what, was, here, sheet, show, both=here + max(sheet - was, -here))

    def _new_id(self, what: str) -> str:
        name = "-".join(words(f"{self._who} {what}"))[:_MAX_ID_LENGTH]
        self._times_used[key(name)] += 1
        times = self._times_used[key(name)]
        return name if times == 1 else f"{name}-{times}"
