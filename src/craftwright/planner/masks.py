"""Operations on many sets at once, where each set is a bit mask."""

from collections.abc import Iterator

import numpy as np

from craftwright.planner.problem import Array

_WORDS_AT_ONCE = 60_000


def sums(weights: Array, masks: Array) -> Array:
    """Return, for each mask, the sum of the weights whose bits it has."""
    total = np.zeros(len(masks))
    for first in range(0, len(weights), 10):
        part = weights[first : first + 10]
        table = (np.arange(1 << len(part))[:, None] >> np.arange(len(part)) & 1) @ part
        total += table[masks >> first & len(table) - 1]
    return total


def _disjoint_tables(masks: Array, bits: int) -> list[Array]:
    """Return a lookup table for each byte of a mask.

    For each value of that byte, the table has a bit set of the `masks` that share no bit with it.
    """
    padded = np.zeros((8 * -(-bits // 8) + 1, 64 * -(-len(masks) // 64)), bool)
    padded[:-1, : len(masks)] = masks >> np.arange(len(padded) - 1)[:, None] & 1 == 0
    padded[-1, : len(masks)] = True
    lacking, tables = np.packbits(padded, axis=1).view(np.uint64), []
    for first in range(0, bits, 8):
        table = lacking[-1:]
        for bit in range(first, first + 8):
            table = np.vstack([table, table & lacking[bit]])
        tables.append(table)
    return tables


def disjoint_pairs(mine: Array, theirs: Array, reach: Array, bits: int) -> Iterator[tuple[Array, Array]]:
    """Yield the indices of the pairs of masks that share no bit, a batch at a time.

    `mine[n]` is paired only with the first `reach[n]` of `theirs`. `reach` must be in falling order.
    """
    tables, first = _disjoint_tables(theirs, bits), 0
    while first < len(mine) and reach[first]:
        words = -(-int(reach[first]) // 64)
        batch = mine[first : first + max(_WORDS_AT_ONCE // words, 1)]
        clear = tables[0][batch & 255, :words]
        for byte, table in enumerate(tables[1:], 1):
            clear &= table[batch >> 8 * byte & 255, :words]
        eights = clear.view(np.uint8).ravel()
        some = np.flatnonzero(eights)
        ones = np.flatnonzero(np.unpackbits(eights[some]))
        a, b = np.divmod(some[ones >> 3] << 3 | ones & 7, 64 * words)
        within = b < reach[first + a]
        yield first + a[within], b[within]
        first += len(batch)


def least_with(least: Array, masks: Array, values: Array, most: float) -> Array:
    """Return the min-plus subset convolution of `least` with these masks and their values.

    For every set, that is the least sum of one mask's value and `least` of the rest of the set. `values` must
    be in rising order. A set whose sums are all over `most` gets infinity.
    """
    bits, found = len(least).bit_length() - 1, np.full(len(least), np.inf)
    sets = np.argsort(least)
    for n, m in disjoint_pairs(sets, masks, np.searchsorted(values, most - least[sets], "right"), bits):
        np.minimum.at(found, sets[n] | masks[m], least[sets[n]] + values[m])
    return found
