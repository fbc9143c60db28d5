"""Raw materials, some of which suit only certain items."""

from collections.abc import Sequence

from craftwright.core.names import words


def suits(kinds: Sequence[str], item: str) -> bool:
    """Whether a source that lists these kinds serves an item: `bows` suits `Hunting bow` and `Longbow`."""
    named = [word.removesuffix("s") for word in words(item)]
    return not kinds or any(
        all(any(word.endswith(part.removesuffix("s")) for word in named) for part in words(kind))
        for kind in kinds
    )
