"""The exact distribution of a walk's hours, cost or work, in a time that barely grows with its length.

Write G(n) for the characteristic function of what is still to come (hours, say) with n of the
target left. Once the steps that go nowhere are folded away, every leap covers 1 to W, so

    G(n) = a1 G(n-1) + ... + aW G(n-W)

at each frequency. That recurrence is a small matrix, and its nth power takes log n squarings.
A long walk's G is negligible at all but a few dozen frequencies, and `_significant` proves which.
An inverse FFT of those gives the whole distribution. A short walk keeps every frequency.
Where leaps are so long that the matrix is large, the recurrence is run step by step instead.

Where doubling ends part of the way through, let F be the weight of each unfinished state at that hour.
The job goes as if it were doubled throughout, except from those states:

    G = G_doubled(n) + Σ F(state) × (G_ordinary(state) - G_doubled(state))
"""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import chain, product, repeat
from math import ceil
from typing import Any

import numpy as np

from craftwright.core.errors import TooLarge
from craftwright.core.model import Keyed
from craftwright.engine.distribution import Distribution
from craftwright.rulesets.hourly.odds.chain import Mode, Opening, Walk, Waste, Weigh
from craftwright.rulesets.hourly.odds.opening import Array, rolling_modes, unfinished

MAX_WINDOW = 2**22
MAX_FREQUENCIES = 2**21
_NEGLIGIBLE = 1e-14
_TINY = 1e-30
_CHUNK = 4096
_CELLS = 2**19
"""The most matrix entries that are held at once."""
_DOUBLE_TAILS, _DOUBLE_CHANCE = 5000, 1_000_000
"""The longest walks for which doubles give a distribution's tails to 1e-12, and one chance to 1e-9."""
_MAX_CARRIED = 30_000_000
"""The most frequencies times distances that are carried across the end of doubling."""
_MAX_SECONDS = 4
_MAX_ROUGH_SECONDS = 0.04

_LENGTHS_ADDED, _MOST_LENGTHS, _MOST_SHARED_CELLS = 256, 768, 530_000
_FEW_FREQUENCIES = 16  # A table for so few is quick to make, and would push larger ones out of the cache.


def _precision(walk: Walk, longest: int = _DOUBLE_TAILS) -> type[np.floating[Any]]:
    # Rounding error grows with the power, so long walks use the machine's widest float.
    return np.longdouble if walk.length > longest and not walk.rough else np.float64


def _angles(multiples: Array, sizes: Sequence[int]) -> Array:
    return np.asarray(multiples * (8 * np.arctan(np.longdouble(1)) / np.array(sizes)))


def _weigher(frequencies: Array) -> Weigh:
    real, waves = frequencies.dtype.type, {}

    def weigh(chance: Fraction, marks: tuple[int, ...], dice: Waste | None) -> Array:
        if (marks, dice) not in waves:
            wave = np.exp(1j * (frequencies @ np.array(marks, real)))
            if dice:  # One die's faces are a geometric series, whose sum is a ratio of sines.
                # It repeats with each turn, and is taken within one, where the sine below is not zero.
                turn, pool = 8 * np.arctan(real(1)), dice.pool
                angle = frequencies[:, -1] * dice.price
                angle = (angle - turn * np.rint(angle / turn)) / 2
                die = np.sinc(angle * pool.sides / np.pi) / np.sinc(angle / np.pi)
                wave *= die**pool.size * np.exp(1j * angle * pool.size * (pool.sides + 1))
            waves[marks, dice] = wave
        return waves[marks, dice] * (real(chance.numerator) / real(chance.denominator))  # type: ignore[no-any-return]

    return weigh


def transform(walk: Walk, frequencies: Array, mint: bool = False, longest: int = _DOUBLE_TAILS) -> Array:
    """Return the characteristic function at each row of frequencies. `mint` counts only Mint endings."""
    real = _precision(walk, longest)
    if walk.opening:
        return _across_the_change(walk, walk.opening, frequencies.astype(real), mint, longest)
    stepping, squaring, at_once = _costs(walk, len(frequencies), real is not np.float64)
    _check_count(min(stepping, squaring), _MAX_ROUGH_SECONDS if walk.rough else _MAX_SECONDS)
    if len(frequencies) > (chunk := _CHUNK if stepping < squaring else at_once):
        chunks = range(0, len(frequencies), chunk)
        return np.concatenate([transform(walk, frequencies[at : at + chunk], mint, longest) for at in chunks])
    weigh = _weigher(frequencies.astype(real))
    if not walk.length:  # Nothing is left but, perhaps, a last Bad Thing.
        nothing = {(0, walk.start): np.ones(len(frequencies))}
        last = walk.rows(weigh)[walk.start] if walk.start.pending else nothing
        return np.asarray(sum(weight * (to.mint or not mint) for (_, to), weight in last.items()), complex)
    leaps = walk.leaps(weigh)
    modes = list(dict.fromkeys(to for row in leaps.values() for _, to in row))
    ends: dict[Mode, Any] = {mode: float(mode.mint or not mint) for mode in modes}
    if stepping < squaring:
        past = deque([ends] * walk.reach, walk.reach)
        for live in chain(repeat(modes, walk.length - 1), [[walk.start]]):
            past.append({m: sum(w * past[-d][to] for (d, to), w in leaps[m].items()) for m in live})
        return np.asarray(past[-1][walk.start])
    size = len(modes) * max(distance for row in leaps.values() for distance, _ in row)
    dtype = next(iter(leaps[walk.start].values())).dtype
    rows = np.zeros((len(frequencies), 1 + size, size), dtype)  # The first leap, then the companion matrix.
    for row, mode in enumerate([walk.start, *modes]):
        for (distance, to), weight in leaps[mode].items():
            rows[:, row, (distance - 1) * len(modes) + modes.index(to)] = weight
    rows[:, 1 + len(modes) :, : size - len(modes)] = np.eye(size - len(modes))
    vector, matrix, power = rows[:, :1], rows[:, 1:], walk.length - 1
    while power:
        if power & 1:
            vector = vector @ matrix
        if power := power >> 1:
            matrix = matrix @ matrix
    return np.asarray(vector[:, 0] @ np.tile(list(ends.values()), size // len(modes)))


def _across_the_change(walk: Walk, opening: Opening, frequencies: Array, mint: bool, longest: int) -> Array:
    """The transform of a walk whose first hours are doubled. The module's docstring has the formula."""
    doubled, chances = opening.walk, opening.chances
    width = chances.grids.shape[2] * opening.unit + walk.reach
    if opening.p_unfinished > _NEGLIGIBLE:
        _check_count(len(frequencies) * width, _MAX_CARRIED / len(opening.marks) ** 3)
    waits = opening.ahead.as_table() if opening.ahead else {0: 1.0}
    at_once = _CELLS // max(width, len(waits), walk.reach**2 * len(walk.steps)) + 1
    if len(frequencies) > at_once:
        chunks = (frequencies[at : at + at_once] for at in range(0, len(frequencies), at_once))
        return np.concatenate([_across_the_change(walk, opening, each, mint, longest) for each in chunks])
    delay = frequencies.astype(float) @ np.array([mark == "end" for mark in opening.marks])
    starts: dict[int, Any] = dict.fromkeys(opening.worked, 0)
    for wait, chance in waits.items():
        starts[max(opening.hours - ceil(wait), 0)] += chance * np.exp(1j * delay * ceil(wait))
    total = np.zeros(len(frequencies), complex)
    may_finish = _may_finish(opening)
    if may_finish:
        total += sum(starts.values()) * transform(doubled, frequencies, mint, longest)
    if opening.p_unfinished > _NEGLIGIBLE:
        grid = _at_the_change(opening, frequencies, starts)
        covered = chances.first + np.arange(grid.shape[2])
        alive = grid.any(axis=(1, 2))
        if not alive.all():
            frequencies, grid = frequencies[alive], grid[alive]
        # A job that may finish keeps every frequency of its hours, and there are few sizes of window.
        recurs = may_finish and opening.marks == ("hours",) and len(frequencies) > _FEW_FREQUENCIES
        total[alive] += _onward(walk, frequencies, walk.length - covered * opening.unit, grid, mint, recurs)
        if may_finish:
            total[alive] -= _onward(doubled, frequencies, doubled.length - covered, grid, mint, recurs)
    return total


def _may_finish(opening: Opening) -> bool:
    """Whether the job has any chance worth counting of being finished within its doubled hours."""
    chances, walk = opening.chances, opening.walk
    furthest = chances.first + chances.grids.shape[2]
    return max(opening.worked) not in chances.hours or furthest + 8 * walk.reach >= walk.length


def _at_the_change(opening: Opening, frequencies: Array, starts: dict[int, Array]) -> Array:
    """The weight of each frequency, mode and distance when doubling ends, given each start's weight."""
    walk, chances, weigh = opening.walk, opening.chances, _weigher(frequencies.astype(float))
    kinds = {(marks, dice) for mode in rolling_modes(walk) for *_, marks, dice in walk.steps[mode]}
    marks, dice = kinds.pop()
    if not kinds and not dice:  # Every hour adds the same, so the plain chances serve every frequency.
        angle = frequencies.astype(float) @ np.array(marks)
        weights = np.array([starts[hours] * np.exp(1j * angle * hours) for hours in chances.hours])
        grid = np.tensordot(weights.T, chances.grids, 1)
    else:
        grid = np.zeros((len(frequencies), *chances.grids.shape[1:]), complex)
        for hours, alive, first, whole in unfinished(walk, weigh, dict.fromkeys(chances.hours)):
            skipped = max(chances.first - first, 0)
            at = first + skipped - chances.first
            part = whole[:, :, skipped:][:, :, : max(grid.shape[2] - at, 0)]
            grid[alive, :, at : at + part.shape[2]] += starts[hours][alive, None, None] * part
    if walk.start.pending:
        grid *= np.reshape(sum(walk.rows(weigh)[walk.start].values()), (-1, 1, 1))
    return grid


def _onward(
    walk: Walk, frequencies: Array, lengths: Array, grid: Array, mint: bool, recurs: bool = False
) -> Array:
    """The sum of the transforms from many states. `grid` weighs each by frequency, mode and length left.

    The `lengths` fall by equal steps. `recurs` says that other jobs will ask about the same frequencies.
    """
    step = int(lengths[0] - lengths[1]) if len(lengths) > 1 else 1
    wanted = range(int(lengths[-1]), int(lengths[0]) + 1, step)
    modes, longest = rolling_modes(walk), ceil(wanted[-1] / _LENGTHS_ADDED) * _LENGTHS_ADDED
    if recurs and longest <= _MOST_LENGTHS and longest * len(frequencies) * len(modes) <= _MOST_SHARED_CELLS:
        steps = frozenset((mode, frozenset(walk.steps[mode].items())) for mode in modes)
        cache_key = steps, frequencies.dtype, frequencies.tobytes()
        whole = _shared_table(Keyed(cache_key, (walk, frequencies)), longest, mint)
        part = slice(longest - wanted[-1], longest - wanted[0] + 1, step)
        table = {mode: values[:, part] for mode, values in whole.items()}
    else:
        table = _from_each_length(walk, frequencies, wanted, mint)
    sums = (grid[:, row, None] @ table[mode][:, :, None] for row, mode in enumerate(modes))
    return np.asarray(sum(sums)).ravel()


@lru_cache(maxsize=6)  # Each takes up to 8.5 MB.
def _shared_table(asked: Keyed[tuple[Walk, Array]], longest: int, mint: bool) -> dict[Mode, Array]:
    """Return G for every length. It does not depend on a job's price, so like crafters share it."""
    return _from_each_length(*asked.value, range(1, longest + 1), mint)


def _from_each_length(walk: Walk, frequencies: Array, lengths: range, mint: bool) -> dict[Mode, Array]:
    """Each rolling mode's G, by frequency and by length with the longest first.

    The lengths are taken in blocks, since a step at a time is slow in NumPy.
    """
    leaps, rolling = walk.leaps(_weigher(frequencies)), rolling_modes(walk)
    modes = list(dict.fromkeys(to for row in leaps.values() for _, to in row))
    count, size = len(modes), len(modes) * walk.reach
    # A window holds G for each mode and a run of lengths, the shortest first. `rows` turns it into the next
    # length's G from each rolling mode, and `matrix` moves it on by one length.
    rows = np.zeros((len(frequencies), len(rolling), size), np.result_type(frequencies, 1j))
    for row, mode in enumerate(rolling):
        for (distance, to), weight in leaps[mode].items():
            rows[:, row, size - distance * count + modes.index(to)] = weight
    matrix = np.zeros((len(frequencies), size, size), rows.dtype)
    matrix[:, :-count, count:] = np.eye(size - count)
    matrix[:, -count:] = rows[:, [rolling.index(mode) for mode in modes]]
    ends = np.array([[mode.mint or not mint] for mode in modes] * walk.reach, rows.dtype)
    windows = [np.linalg.matrix_power(matrix, lengths[0] - 1) @ ends]
    matrix = np.linalg.matrix_power(matrix, lengths.step)
    block = 1
    while 2 * block**2 < len(lengths):  # Now `rows` gives a block of lengths, and `matrix` moves past them.
        rows, matrix, block = np.concatenate([rows, rows @ matrix], axis=1), matrix @ matrix, 2 * block
    while len(windows) * block < len(lengths):
        windows.append(matrix @ windows[-1])
    values = np.concatenate(windows, axis=2).transpose(0, 2, 1) @ rows.transpose(0, 2, 1)
    values = values.reshape(len(frequencies), len(windows) * block, len(rolling))[:, : len(lengths)]
    return {mode: values[:, ::-1, row].copy() for row, mode in enumerate(rolling)}


def mean_onward(walk: Walk, first: int, chances: Array) -> float:
    """The mean of a walk's one mark from some states, given by mode and by distance covered from `first`."""
    lengths = walk.length - first - np.arange(chances.shape[1])
    return float(np.angle(_onward(walk, np.array([[_TINY]]), lengths, chances[None], False)[0]) / _TINY)


def mean_by_state(walk: Walk, longest: int) -> Array:
    """The mean of a walk's one mark, by mode and by length from 1 to `longest`."""
    return np.asarray(np.angle(_by_state(walk, _TINY, longest, False)) / _TINY)


def chance_by_state(walk: Walk, longest: int, mint: bool) -> Array:
    """The chance of finishing (with `mint`, as Mint), by mode and by length from 1 to `longest`."""
    return _by_state(walk, 0.0, longest, mint).real.copy()


def _by_state(walk: Walk, frequency: float, longest: int, mint: bool) -> Array:
    table = _from_each_length(walk, np.array([[frequency]]), range(1, longest + 1), mint)
    return np.array([values[0, ::-1] for values in table.values()])


def _costs(walk: Walk, count: int, wide: bool) -> tuple[float, float, int]:
    """Estimate the seconds needed by stepping and by squaring, and how many frequencies to square at once.

    These come from a formula, not a clock, so that every machine picks the same method.
    """
    leaps = {(distance, to) for steps in walk.steps.values() for distance, to, *_ in steps if distance}
    modes = len({to for _, to in leaps})
    size = walk.reach * modes
    step = 2e-6 + count * (1e-7 if wide else 2e-9)
    square = count * (2e-7 + size**3 * (1e-7 if wide else 6e-10))
    return walk.length * len(leaps) * modes * step, walk.length.bit_length() * square, _CELLS // size**2 + 1


def _significant(walk: Walk, sizes: Sequence[int]) -> Array:
    """The frequencies, as multiples of 2π ÷ size, at which the transform may matter. The last axis is halved.

    If Σ |a_d| / λ^d ≤ 1 then |G(n)| ≤ λ^n, by induction. That sum changes no faster than `slope`, so
    testing the middle of a block of frequencies can rule out the whole block. The rest are halved.
    """
    if opening := walk.opening:
        if opening.p_unfinished <= _NEGLIGIBLE:
            return _significant(opening.walk, sizes)
        # The bound holds for the ordinary work that is certain to be left. With none, all are kept.
        covered = (opening.chances.first + opening.chances.grids.shape[2]) * opening.unit
        walk = replace(walk, length=0 if _may_finish(opening) else walk.length - covered)
    ends = np.array([*sizes[:-1], sizes[-1] // 2 + 1])
    prunes = walk.length > 4 * walk.reach
    growth = _NEGLIGIBLE ** (-1 / (walk.length - walk.reach)) if prunes else 1

    def bound(frequencies: Array, part: Callable[[Array], Array]) -> Array:
        leaps = walk.leaps(_weigher(frequencies))
        settled = [leaps[to] for to in {to for row in leaps.values() for _, to in row}]
        sums = [sum(part(weight) * growth**far for (far, _), weight in row.items()) for row in settled]
        return np.asarray(np.max(sums, axis=0))

    step, side = 2 * np.pi / np.array(sizes), 1
    while prunes and np.prod(-(-ends // side)) > _CHUNK:
        side *= 2
    _check_count(np.prod(-(-ends // side)))
    corners = np.indices(-(-ends // side)).reshape(len(sizes), -1).T * side
    slope = bound(_TINY * np.eye(len(sizes)), np.imag) / _TINY if side > 1 else np.zeros(len(sizes))
    while prunes:
        middles, slack = (corners + (side - 1) / 2) * step, slope @ step * (side - 1) / 2
        blocks = range(0, len(corners), 16 * _CHUNK)
        bounds = np.concatenate([bound(middles[at : at + 16 * _CHUNK], np.abs) for at in blocks])
        corners = corners[bounds + slack > 1]
        if side == 1:
            break
        side //= 2
        _check_count(len(corners) * 2 ** len(sizes))
        halves = np.array(list(product((0, side), repeat=len(sizes))))
        corners = (corners[:, None] + halves).reshape(-1, len(sizes))
        corners = corners[(corners < ends).all(axis=1)]
    return corners


def _check_count(count: float | np.integer[Any], limit: float = MAX_FREQUENCIES) -> None:
    if count > limit:
        cause = "This job's outcomes are spread too widely to work out exactly."
        raise TooLarge(cause, "Ask about one limit at a time, a smaller job or a better crafter.")


def mean(walk: Walk) -> float:
    """Return the mean of a walk's one mark, from the phase of its transform just above zero."""
    return float(np.angle(transform(walk, np.array([[_TINY]]))[0]) / _TINY)


def distribution(walk: Walk) -> Distribution:
    """The distribution of a walk's one mark."""
    # Near zero, the transform's phase gives the mean exactly, and its fall gives the spread well enough.
    probes = np.array([_TINY, *4.0 ** np.arange(-12, 0)])
    probed = transform(walk, probes[:, None])
    total, centre = probed[0].real, float(np.angle(probed[0]) / _TINY)
    fall = -np.log(np.maximum(np.abs(probed[1:]) / total, _TINY)).astype(float)
    at = int(np.argmax(fall > 1e-3)) if (fall > 1e-3).any() else len(fall) - 1
    spread = np.sqrt(2 * max(fall[at], 0)) / probes[1 + at]
    size = 2 ** int(np.ceil(np.log2(18 * spread + 64)))
    tolerance = 1e-12 + 20 * walk.length * float(np.finfo(_precision(walk)).eps)
    while True:
        _check_count(size, MAX_WINDOW)
        first = max(0, int(centre - 0.45 * size))
        kept = _significant(walk, [size])
        spectrum = np.zeros(size // 2 + 1, complex)
        spectrum[kept[:, 0]] = (transform(walk, _angles(kept, [size])) / total).conj()
        chances = np.roll(np.fft.irfft(spectrum, size), -first)
        # Any chance outside the window wraps round into it, and so moves the mean by itself times `size`.
        if abs(chances @ np.arange(size) + first - centre) < size * tolerance + centre * 1e-15:
            break
        size *= 2
    low = int(np.argmax(np.cumsum(chances) > tolerance / 4))
    high = size - int(np.argmax(np.cumsum(chances[::-1]) > tolerance / 4))
    return Distribution(range(first + low, first + high), np.maximum(chances[low:high], 0).tolist(), centre)


def joint(walk: Walk, marginals: Sequence[Distribution], mint: bool) -> Array:
    """Return the chance of each combination of the marginals' values. `mint` counts only Mint endings."""
    sizes, axes = [len(marginal.values) | 1 for marginal in marginals], tuple(range(len(marginals)))
    kept, whole = _significant(walk, sizes), np.zeros((*sizes[:-1], sizes[-1] // 2 + 1), complex)
    whole[tuple(kept.T)] = transform(walk, _angles(kept, sizes), mint, _DOUBLE_CHANCE).conj()
    grid = np.roll(np.fft.irfftn(whole, sizes, axes), [-int(m.values[0]) for m in marginals], axes)
    return np.maximum(grid[tuple(slice(len(marginal.values)) for marginal in marginals)], 0)


def expected(walk: Walk, marginals: Sequence[Distribution], weights: Sequence[Array], mint: bool) -> float:
    """Return the mean of the product of the marks' `weights`, without building their joint distribution."""
    sizes = [len(marginal.values) | 1 for marginal in marginals]
    kept = _significant(walk, sizes)
    terms = transform(walk, _angles(kept, sizes), mint, _DOUBLE_CHANCE) * np.where(kept[:, -1], 2, 1)
    for axis, (marginal, size, weight) in enumerate(zip(marginals, sizes, weights, strict=True)):
        window = np.roll(np.pad(weight, (0, size - len(weight))), int(marginal.values[0]))
        terms = terms * np.fft.fft(window)[kept[:, axis]] / size
    return float(np.clip(terms.sum().real, 0, 1))
