from collections import Counter
from fractions import Fraction
from itertools import product

import icepool
import pytest

import craftwright as cw
from craftwright.core.dice import Cup, Pool, totals


@pytest.mark.parametrize("edge", [-2, -1, 0, 1, 2])
def test_totals_match_a_count_of_every_throw(edge):
    throws = [
        sum(sorted(faces, reverse=edge > 0)[:2]) for faces in product(range(1, 7), repeat=2 + abs(edge))
    ]
    assert totals(Pool(2, 6), edge) == {
        total: Fraction(n, len(throws)) for total, n in Counter(throws).items()
    }


@pytest.mark.parametrize(("size", "sides", "edge"), [(6, 100, 0), (6, 12, -10), (4, 2, 10), (1, 100, 3)])
def test_totals_of_large_pools_match_icepool(size, sides, edge):
    die = icepool.d(sides)
    kept = (die.highest if edge > 0 else die.lowest)(size + abs(edge), size) if edge else size @ die
    assert totals(Pool(size, sides), edge) == {total: kept.probability(total) for total in kept.outcomes()}


def test_virtual_dice_are_fair():
    counts = Counter(Cup(seed=1).roll(cw.Roll("x", 60_000, 6, "")))
    assert sorted(counts) == [1, 2, 3, 4, 5, 6]
    assert sum((n - 10_000) ** 2 / 10_000 for n in counts.values()) < 20.5  # χ² with 5 degrees, p = 0.001


def test_a_seed_repeats_and_another_differs():
    job = cw.hourly_craft("bow", 100, edu=1, dex=1)
    assert cw.play(job, seed=5, log=True) == cw.play(job, seed=5, log=True) != cw.play(job, seed=-5, log=True)


@pytest.mark.parametrize(
    ("sides", "typed", "face"), [(100, "00", 100), (100, "05", 5), (10, "0", 10), (10, "10", 10)]
)
def test_faces_are_read_as_the_die_shows_them(sides, typed, face):
    assert cw.Roll("x", 1, sides, "").face(typed) == face


@pytest.mark.parametrize(
    ("sides", "typed"), [(6, "0"), (6, "7"), (100, "101"), (100, "0"), (6, "x"), (6, "-1"), (6, "2.5")]
)
def test_an_impossible_face_is_refused(sides, typed):
    with pytest.raises(cw.Illegal, match=f"1 to {sides}"):
        cw.Roll("x", 1, sides, "").face(typed)
