"""Operations on many sets at once agree with the same operations on one set at a time."""

import random

import numpy as np
import pytest

from craftwright.planner.masks import disjoint_pairs, least_with, sums


def sparse_masks(rng, count, bits):
    return [rng.getrandbits(bits) & rng.getrandbits(bits) for _ in range(count)]


@pytest.mark.parametrize("bits", [1, 9, 10, 11, 21, 34])
def test_a_masks_sum_is_that_of_the_weights_whose_bits_it_has(bits):
    rng = random.Random(bits)
    weights, masks = (
        [rng.randint(1, 999) for _ in range(bits)],
        [0, 2**bits - 1, *sparse_masks(rng, 30, bits)],
    )

    found = sums(np.array(weights), np.array(masks))

    assert found.tolist() == [sum(w for bit, w in enumerate(weights) if mask >> bit & 1) for mask in masks]


@pytest.mark.parametrize(
    ("count", "others", "bits"), [(1, 1, 1), (9, 64, 8), (20, 65, 9), (20, 130, 16), (30, 70, 25)]
)
def test_pairs_share_no_bit_and_stay_within_reach(count, others, bits):
    rng = random.Random(bits)
    mine, theirs = [0, *sparse_masks(rng, count - 1, bits)], sparse_masks(rng, others, bits)
    reach = sorted([others, *(rng.randint(0, others) for _ in mine[1:])], reverse=True)

    batches = disjoint_pairs(np.array(mine), np.array(theirs), np.array(reach), bits)

    found = [pair for a, b in batches for pair in zip(a.tolist(), b.tolist(), strict=True)]
    assert found == [(a, b) for a in range(count) for b in range(reach[a]) if not mine[a] & theirs[b]]


def test_no_pair_is_lost_or_repeated_between_batches():
    # Only the first two of `theirs` leave any bit free, and the last of `mine` reach only the first.
    mine, theirs = np.tile([1, 2], 1500), np.array([1, 2] + [3] * 3000)
    reach = np.array([len(theirs)] * 1500 + [1] * 1400 + [0] * 100)

    batches = list(disjoint_pairs(mine, theirs, reach, 2))

    found = [pair for a, b in batches for pair in zip(a.tolist(), b.tolist(), strict=True)]
    assert len(batches) > 1
    assert found == [(a, 1 - a % 2) for a in range(3000) if 1 - a % 2 < reach[a]]


@pytest.mark.parametrize(("bits", "most"), [(3, 99), (4, 9), (8, 12), (9, 7)])
def test_each_set_gets_its_least_sum_of_one_mask_and_the_rest(bits, most):
    rng = random.Random(bits)
    least, masks = [rng.randint(0, 9) for _ in range(2**bits)], sparse_masks(rng, 6, bits)
    values = sorted(rng.randint(0, 9) for _ in masks)

    def plainly(whole):
        totals = (v + least[whole ^ m] for m, v in zip(masks, values, strict=True) if whole & m == m)
        return min((total for total in totals if total <= most), default=np.inf)

    found = least_with(np.array(least, float), np.array(masks), np.array(values, float), most)

    assert found.tolist() == [plainly(whole) for whole in range(2**bits)]
