"""Raw materials, some of which suit only certain items."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from craftwright.core.names import words


def suits(kinds: Sequence[str], item: str) -> bool:
    """Whether a source that lists these kinds serves an item: `bows` suits `Hunting bow` and `Longbow`."""
    named = [word.removesuffix("s") for word in words(item)]
    return not kinds or any(
        all(any(word.endswith(part.removesuffix("s")) for word in named) for part in words(kind))
        for kind in kinds
    )


def draw(stock: Mapping[str, Fraction], lots: Iterable[str], amount: Fraction | int) -> dict[str, Fraction]:
    """Take up to an amount from these lots, emptying each before the next."""
    taken: dict[str, Fraction] = {}
    for lot in lots:
        if part := min(stock.get(lot, 0), amount):
            taken[lot] = Fraction(part)
            amount -= part
    return taken
