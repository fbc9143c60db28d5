"""The exact distribution of a walk's marks, at almost no cost whatever its length.

Write G(n) for the characteristic function of what is still to come (hours, say) with n of the
target left. Once the steps that go nowhere are folded away, every leap covers 1 to W, so

    G(n) = a1 G(n-1) + ... + aW G(n-W)

at each frequency. That recurrence is a small matrix, and its nth power takes log n squarings.
A long walk's G is negligible at all but a few dozen frequencies, and `_significant` proves which.
An inverse FFT of those gives the whole distribution. A short walk keeps every frequency.
Where leaps are so long that the matrix is large, the recurrence is run step by step instead.
"""

from collections import deque
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import chain, product, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from craftwright.core.errors import TooLarge
from craftwright.engine.distribution import Distribution
from craftwright.rulesets.hourly.odds.chain import Mode, Walk, Waste, Weigh

Array = NDArray[Any]

MAX_WINDOW = 2**22
MAX_FREQUENCIES = 2**21
_NEGLIGIBLE = 1e-14
_TINY = 1e-30
_CHUNK = 4096
_CELLS = 2**19
"""The most matrix entries that are held at once."""
_DOUBLE_TAILS, _DOUBLE_CHANCE = 5000, 1_000_000
"""The longest walks for which doubles give a distribution's tails to 1e-12, and one chance to 1e-9."""
_MAX_SECONDS = 4
_MAX_ROUGH_SECONDS = 0.04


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
    """The characteristic function at each row of frequencies; with `mint`, of Mint endings alone."""
    real = _precision(walk, longest)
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


def _costs(walk: Walk, count: int, wide: bool) -> tuple[float, float, int]:
    """The seconds for so many frequencies by steps and by squaring, and how many to square at once.

    The seconds are reckoned, never timed, so that every machine gives the same answer.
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
    """The mean of a walk's one mark: the phase of the transform, just above zero."""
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
    """The chance of each combination of the marginals' values; with `mint`, and of Mint too."""
    sizes, axes = [len(marginal.values) | 1 for marginal in marginals], tuple(range(len(marginals)))
    kept, whole = _significant(walk, sizes), np.zeros((*sizes[:-1], sizes[-1] // 2 + 1), complex)
    whole[tuple(kept.T)] = transform(walk, _angles(kept, sizes), mint, _DOUBLE_CHANCE).conj()
    grid = np.roll(np.fft.irfftn(whole, sizes, axes), [-int(m.values[0]) for m in marginals], axes)
    return np.maximum(grid[tuple(slice(len(marginal.values)) for marginal in marginals)], 0)


def expected(walk: Walk, marginals: Sequence[Distribution], weights: Sequence[Array], mint: bool) -> float:
    """The mean product of a weight for each mark's value, summed straight from the transform."""
    sizes = [len(marginal.values) | 1 for marginal in marginals]
    kept = _significant(walk, sizes)
    terms = transform(walk, _angles(kept, sizes), mint, _DOUBLE_CHANCE) * np.where(kept[:, -1], 2, 1)
    for axis, (marginal, size, weight) in enumerate(zip(marginals, sizes, weights, strict=True)):
        window = np.roll(np.pad(weight, (0, size - len(weight))), int(marginal.values[0]))
        terms = terms * np.fft.fft(window)[kept[:, axis]] / size
    return float(np.clip(terms.sum().real, 0, 1))
