"""The two things that a job can wait for: a roll of dice, or a choice."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from craftwright.core.errors import Illegal, Malformed, Refusal, quoted
from craftwright.core.names import find
from craftwright.core.numbers import counted

Answer = Sequence[int] | str
"""The faces of a roll, or the name of an option or outcome."""


@dataclass(frozen=True)
class Roll:
    """A roll of dice that a job waits for.

    Attributes:
        purpose: A fixed word that tells this roll from the job's others.
        count: How many dice to roll.
        sides: How many sides each has.
        reason: What the roll is for, in words for a player.
        outcomes: Any outcomes that may be named instead of giving the faces.
    """

    purpose: str
    count: int
    sides: int
    reason: str
    outcomes: tuple[str, ...] = ()
    kind: Literal["roll"] = "roll"

    @property
    def dice(self) -> str:
        """The dice as players write them, such as "2d6"."""
        return f"{self.count}d{self.sides}" if self.count > 1 else f"d{self.sides}"

    def __str__(self) -> str:
        return f"Roll {self.dice} {self.reason}"

    def face(self, typed: str | int) -> int:
        """Read one face as the die shows it.

        Args:
            typed: The face. "00" on a d100 is 100, and "0" on a d10 is 10.

        Returns:
            Its value. A face that the die does not have is refused.
        """
        text = str(typed).strip()
        if (text, self.sides) in (("00", 100), ("0", 10)):
            return self.sides
        if not (text.isdecimal() and len(text) < 5 and 1 <= int(text) <= self.sides):
            raise self._impossible(typed)
        return int(text)

    def check(self, faces: Answer) -> tuple[int, ...]:
        """Refuse anything that these dice could not have shown.

        Args:
            faces: A number for each die.

        Returns:
            The same faces, as a tuple.
        """
        if isinstance(faces, str) or len(faces) != self.count:
            given = quoted(faces) if isinstance(faces, str) else counted(len(faces), "face")
            remedy = f"Give {counted(self.count, 'face')}."
            raise Malformed(f"{self.dice} is needed, not {given}.", remedy, "dice")
        for face in faces:
            if type(face) is not int or not 1 <= face <= self.sides:
                raise self._impossible(face)
        return tuple(faces)

    def _impossible(self, face: object) -> Illegal:
        remedy = f"The roll is {self.dice} {self.reason}: give each face as 1 to {self.sides}."
        return Illegal(f"A d{self.sides} cannot show {quoted(face)}.", remedy, "dice")


@dataclass(frozen=True)
class Choice:
    """A choice that a job waits for.

    Attributes:
        purpose: A fixed word that tells this choice from the job's others.
        options: The answers that are allowed.
        question: The choice in words for a player.
    """

    purpose: str
    options: tuple[str, ...]
    question: str
    default: str = "0"  # Taken when nobody can be asked.
    standing: str = ""  # The standing choice that answers it. With none, only the GM may leave the default.
    kind: Literal["choice"] = "choice"

    def __str__(self) -> str:
        return self.question

    def check(self, answer: Answer) -> str:
        """Match an answer to one of the options, or refuse it.

        Args:
            answer: The answer as it was typed.

        Returns:
            The option that was meant.
        """
        try:
            return find(str(answer).strip().removeprefix("+"), self.options, "option")
        except Refusal as refusal:
            remedy = f"Choose from {', '.join(self.options)}."
            raise Illegal(f"{quoted(answer)} is not open to you here.", remedy, "choice") from refusal


Need = Roll | Choice
