"""Figures that changed both here and on a character's Foundry sheet, and the GM's answers about them."""

from collections.abc import Iterable, Mapping
from typing import Literal, cast, get_args

from craftwright.core.errors import Ambiguous, Malformed, first_few, listed, quoted
from craftwright.core.model import Model
from craftwright.core.names import key

Side = Literal["sheet", "here", "both"]
SIDES: tuple[Side, ...] = get_args(Side)
EVERY_FIGURE = ""
"""The key of an answer that was given for all conflicts at once."""
_MEANINGS = {
    "sheet": "as on the Foundry sheet",
    "here": "as in Craftwright",
    "both": "counting both changes",
}


class Conflict(Model):
    """One figure that has changed on both sides since the last import.

    `was` is the figure at that import, and `figures` has what each possible answer would make it.
    `id` names it in the `keep` option, and `answer` is None until the GM has chosen.
    """

    id: str
    who: str
    what: str
    was: str
    figures: dict[Side, str]
    answer: Side | None = None

    @property
    def question(self) -> str:
        return f"{self.who}'s {self.what} was {self.was}, and has changed in both places. Which is right?"

    @property
    def choices(self) -> dict[Side, str]:
        """Each possible answer, in words."""
        return {side: f"{figure}, {_MEANINGS[side]}" for side, figure in self.figures.items()}


def read_answers(texts: Iterable[str]) -> dict[str, Side]:
    """Read answers like `hild-coin=sheet`, or just `sheet` for every figure that is not named."""
    answers: dict[str, Side] = {}
    for text in texts:
        name, _, said = text.rpartition("=")
        side = cast(Side, said.strip().lower())
        if side not in SIDES:
            remedy = "Say sheet, here or both. For one figure, put its name first, like hild-coin=sheet."
            raise Malformed(f"{quoted(text)} does not say which figure is right.", remedy, "keep")
        if answers.setdefault(key(name), side) != side:
            raise Malformed(f"{quoted(text)} contradicts an earlier answer.", "Give only one.", "keep")
    return answers


def answer_for(conflict: Conflict, answers: Mapping[str, Side]) -> Side | None:
    """Return the GM's answer to a conflict, or None if no answer given is possible for it."""
    side = answers.get(key(conflict.id), answers.get(EVERY_FIGURE))
    return side if side in conflict.figures else None


def check_answered(conflicts: Iterable[Conflict]) -> None:
    """Refuse, listing the questions, if any conflict has no answer."""
    unanswered = [conflict for conflict in conflicts if conflict.answer is None]
    if not unanswered:
        return
    questions = []
    for conflict in unanswered:
        choices = listed((f"{side} ({figure})" for side, figure in conflict.figures.items()), "or")
        questions.append(f"{conflict.id} was {conflict.was}. Keep {choices}?")
    cause = "Some figures have changed both here and in Foundry, so nothing was stored:"
    lines = [cause, *first_few(questions)]
    to_type = f"Give “sheet”, “here” or “both” for all of them, or “{unanswered[0].id}=sheet” for one."
    raise Ambiguous("\n  ".join(lines) + "\n", "Say which figure is right.", "keep", to_type)
