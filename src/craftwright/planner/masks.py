"""Sets as bit masks, many at a time."""

from collections.abc import Iterator

import numpy as np

from craftwright.planner.problem import Array

_WORDS_AT_ONCE = 60_000


def sums(weights: Array, masks: Array) -> Array:
    """For each mask, the sum of the weights whose bits it has."""
    total = np.zeros(len(masks))
    for first in range(0, len(weights), 10):
        part = weights[first : first + 10]
        table = (np.arange(1 << len(part))[:, None] >> np.arange(len(part)) & 1) @ part
        total += table[masks >> first & len(table) - 1]
    return total


def _clear_of(masks: Array, bits: int) -> list[Array]:
    """For each byte of a mask and each value of it, which of these masks it is clear of, 64 to a word."""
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
    """The places of the pairs that share no bit, a batch at a time.

    Each of `mine` is paired only with the first so many of `theirs`, and `reach` never rises.
    """
    tables, first = _clear_of(theirs, bits), 0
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
    """For every set, the least value of one of these masks within it plus `least` of what that leaves.

    `values` are in rising order. No sum over `most` is looked for, so a set that has none gets infinity.
    """
    bits, found = len(least).bit_length() - 1, np.full(len(least), np.inf)
    sets = np.argsort(least)
    for n, m in disjoint_pairs(sets, masks, np.searchsorted(values, most - least[sets], "right"), bits):
        np.minimum.at(found, sets[n] | masks[m], least[sets[n]] + values[m])
    return found
