"""Dice: their notation, their exact odds, and the cup that supplies them."""

import random
import re
from collections import deque
from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from math import comb
from typing import Annotated, Any, NamedTuple

from pydantic import PlainSerializer, PlainValidator, WithJsonSchema

from craftwright.core.errors import Illegal, Malformed, quoted
from craftwright.core.needs import Answer, Roll

MAX_DICE = 6
MAX_SIDES = 100


class Pool(NamedTuple):
    """A number of dice with the same number of sides, such as 2d6."""

    size: int
    sides: int

    def __str__(self) -> str:
        return f"{self.size}d{self.sides}"

    def roll(self, purpose: str, reason: str) -> Roll:
        return Roll(purpose, self.size, self.sides, reason)


def _read_pool(text: Any) -> Pool:
    found = re.fullmatch(r"(\d?)d(\d{1,3})", str(text).strip().lower())
    if not found or not (1 <= int(found[1] or 1) <= MAX_DICE and 2 <= int(found[2]) <= MAX_SIDES):
        raise ValueError(f'Write dice like "2d6": up to {MAX_DICE} dice of 2 to {MAX_SIDES} sides.')
    return Pool(int(found[1] or 1), int(found[2]))


Dice = Annotated[
    Pool,
    PlainValidator(_read_pool),
    PlainSerializer(str),
    WithJsonSchema({"type": "string", "pattern": r"^\d?[dD]\d{1,3}$"}),
]


class PoolPlus(NamedTuple):
    """Dice and a constant that is added to their total, such as 24 + 6d6."""

    pool: Pool
    plus: int

    def __str__(self) -> str:
        return f"{self.plus} + {self.pool}" if self.plus else str(self.pool)

    def roll(self, purpose: str, reason: str) -> Roll:
        return self.pool.roll(purpose, f"{reason}, plus {self.plus}" if self.plus else reason)


_POOL_PLUS = r"^(?:(\d{1,4}) *\+ *)?(\d?[dD]\d{1,3})(?: *\+ *(\d{1,4}))?$"


def _read_pool_plus(text: Any) -> PoolPlus:
    found = re.fullmatch(_POOL_PLUS, str(text).strip())
    if not found:
        raise ValueError('Write dice like "2d6", or like "4 + 2d6" to add a whole number.')
    return PoolPlus(_read_pool(found[2]), int(found[1] or 0) + int(found[3] or 0))


DicePlus = Annotated[
    PoolPlus,
    PlainValidator(_read_pool_plus),
    PlainSerializer(str),
    WithJsonSchema({"type": "string", "pattern": _POOL_PLUS}),
]


@cache
def ways(pool: Pool, edge: int = 0) -> dict[int, int]:
    """Count the throws that give each total.

    A positive `edge` adds that many dice and drops the lowest. A negative one drops the highest.
    """
    count = pool.size + abs(edge)
    # One long integer holds the counts of every total, `bits` apart, so a shift adds to all the totals.
    bits = count * pool.sides.bit_length()
    dealt, settled = [1] + [0] * (pool.size - 1), 0
    # Deal out the faces from the kept end. `dealt[n]` counts the ways that n dice show those so far.
    for worse in reversed(range(pool.sides)):
        face = worse + 1 if edge > 0 else pool.sides - worse
        for used in reversed(range(pool.size)):
            left, wanted = count - used, pool.size - used
            enough = sum(comb(left, k) * worse ** (left - k) for k in range(wanted, left + 1))
            settled += dealt[used] * enough << bits * face * wanted
            for k in range(1, wanted):
                dealt[used + k] += dealt[used] * comb(left, k) << bits * face * k
    return {n: settled >> bits * n & (1 << bits) - 1 for n in range(pool.size, pool.size * pool.sides + 1)}


def totals(pool: Pool, edge: int = 0) -> dict[int, Fraction]:
    """Return the exact chance of each total."""
    throws = pool.sides ** (pool.size + abs(edge))
    return {total: Fraction(n, throws) for total, n in ways(pool, edge).items()}


class Cup:
    """Where a job's dice come from: faces or outcomes that were typed, or else virtual dice."""

    def __init__(
        self,
        faces: Iterable[str | int] = (),
        outcomes: Iterable[str] = (),
        *,
        real: bool = False,
        seed: int | None = None,
    ) -> None:
        self.faces = deque(str(face) for face in faces)
        self.outcomes = deque(outcomes)
        self.by_outcome = bool(self.outcomes)
        self.real = real or bool(self.faces)
        if self.faces and self.outcomes:
            raise Illegal("Faces and outcomes were both given.", "Give one or the other.", "dice")
        if self.real and seed is not None:
            raise Illegal("A seed is for virtual dice, but these dice are real.", "Leave one out.", "seed")
        self.reseed(seed)

    def reseed(self, seed: int | str | None, drawn: int = 0) -> None:
        """Start the virtual dice from a seed, skipping the `drawn` dice that were already rolled."""
        self.drawn = drawn
        # random() is the one method whose stream Python keeps the same from version to version.
        self._random = random.Random(str(seed) if isinstance(seed, int) and seed < 0 else seed).random
        for _ in range(drawn):
            self._random()

    def is_virtual(self, roll: Roll) -> bool:
        return not (self.real or (self.by_outcome and roll.outcomes))

    def roll(self, roll: Roll) -> list[int]:
        """Roll virtual dice."""
        self.drawn += roll.count
        draw, sides = self._random, roll.sides
        return [int(draw() * sides) + 1 for _ in range(roll.count)]

    def throw(self, roll: Roll) -> Answer | None:
        """Answer a roll, or return None if someone must roll real dice first."""
        if self.is_virtual(roll):
            return self.roll(roll)
        if self.outcomes and roll.outcomes:
            return self.outcomes.popleft()
        if len(self.faces) < roll.count:
            for face in self.faces:
                roll.face(face)
            return None
        return [roll.face(self.faces.popleft()) for _ in range(roll.count)]

    def check_empty(self, why: str = "The work ended before they were needed.") -> None:
        """Refuse if any typed faces or outcomes were not used, since the list is then probably wrong."""
        if left := self.faces or self.outcomes:
            what = "Faces" if self.faces else "Outcomes"
            cause = f"{what} were left over: {quoted(','.join(left))}. {why}"
            raise Malformed(cause, "Check the list, and give only those that were rolled.", "dice")
