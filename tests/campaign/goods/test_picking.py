"""Which items a name and a count mean, and how records are split to take them."""

import pytest

import craftwright as cw
from craftwright.campaign.goods import stacks
from craftwright.campaign.goods.stacks import Picked, is_sound, needs_mending, pick, take
from craftwright.campaign.state.records import Item, Promise
from tests.sketches import ANN, BO, refusal

DENTED, BROKEN = {"conditions": ["dented"]}, {"conditions": ["broken"]}
CHEAP, DEAR = {"was_bought": True, "value": 2, "count": 2}, {"was_bought": True, "value": 30, "count": 3}
ORDERED = {"due": 5, "commission": Promise(artisan="artisan:1", ends=5)}
HEAP = {"pool": 4, "count": 3}


def parts(picked):
    return {int(item.number): count for item, count in picked.parts}


def test_picked_items_are_named_with_their_count(sketch):
    one, more = sketch.item(), sketch.item(count=3, value=12)
    picks = Picked([one], 1), Picked([more, one], 1), Picked([more, one], 2)
    assert [(each.label, each.named, each.left) for each in picks] == [
        ("Vase #1", "Vase", 0),
        ("1 × Vase", "Vase", 3),
        ("2 × Vase", "2 × Vase", 2),
    ]
    assert (picks[2].first, picks[2].share_of(more.value), picks[2].share_of(None)) == (more, 8, None)
    assert [stacks.counted_as(stack, "Vase") for stack in ([one], [one, one])] == ["Vase", "2 × Vase"]
    assert Picked([more], 2).label == "2 × Vase"
    assert Picked([sketch.item("x" * 101)], 1).named == "x" * 100


@pytest.mark.parametrize(
    ("first", "second", "are_alike"),
    [
        ({"value": 5}, {"value": 10, "count": 2, "name": "VASE"}, True),
        ({"value": 5}, {"value": 5, "count": 2}, False),
        ({}, {"owner": BO}, False),
        ({}, {"note": "blue"}, False),
        ({}, DENTED, False),
        (HEAP, HEAP, False),
        (ORDERED, ORDERED | DENTED, True),
        (ORDERED, ORDERED | {"due": 6}, False),
    ],
)
def test_which_items_stack(sketch, first, second, are_alike):
    assert (len(stacks.stacks(sketch, [sketch.item(**first), sketch.item(**second)])) == 1) is are_alike


@pytest.mark.parametrize(
    ("items", "options", "taken"),
    [
        ([{"count": 2}, {}], {}, {1: 2, 2: 1}),
        ([{"count": 2}, {"count": 2}], {"count": 3}, {1: 2, 2: 1}),
        ([{"count": 2}, {}], {"count": 3}, {1: 2, 2: 1}),
        ([{}, {}, {"split_from": "item:1"}], {"name": "3"}, {3: 1, 1: 1}),
        ([{}, {}, {"split_from": "item:1"}], {"name": "3", "count": "all"}, {3: 1, 1: 1, 2: 1}),
        ([{"name": "300"}, {"name": "300"}], {"name": "300"}, {1: 1, 2: 1}),
        ([HEAP], {"count": 1}, {1: 3}),
        ([HEAP], {"count": 3}, {1: 3}),
        ([DENTED, {}], {"prefer": [is_sound]}, {2: 1}),
        ([HEAP | DENTED, {}, DENTED], {"prefer": [needs_mending]}, {3: 1}),
        ([{}, {}], {"prefer": [needs_mending]}, {1: 1, 2: 1}),
        ([ORDERED, {}], {}, {2: 1}),
        ([CHEAP, DEAR], {"count": 2}, {1: 2}),
        ([CHEAP, DEAR], {"count": 3}, {2: 3}),
        ([{"value": 1}, {"count": 2}], {"count": 2}, {2: 2}),
        ([CHEAP, DEAR], {"count": 4, "across": "prices"}, {1: 2, 2: 2}),
        ([DENTED, BROKEN], {"count": "all", "across": "damage"}, {1: 1, 2: 1}),
        ([DENTED, BROKEN], {"count": 2, "across": "damage"}, {1: 1, 2: 1}),
    ],
)
def test_what_a_name_and_a_count_mean(sketch, items, options, taken):
    for fields in items:
        sketch.item(**fields)
    assert parts(pick(sketch, **{"name": "vase", "owner": ANN} | options)) == taken


@pytest.mark.parametrize(
    ("items", "options"),
    [
        ([CHEAP, DEAR], {}),
        ([CHEAP, DEAR], {"count": 4}),
        ([CHEAP, DEAR | {"was_bought": False}], {"count": 1}),
        ([CHEAP, DEAR | {"note": "blue"}], {"across": "prices"}),
        ([CHEAP | HEAP, DEAR | HEAP], {"across": "prices"}),
        ([CHEAP | ORDERED, DEAR | ORDERED | {"due": 6}], {"across": "prices"}),
        ([DENTED, {"count": 2}], {"count": 2}),
        ([DENTED, BROKEN], {"count": "all", "across": "prices"}),
        ([DENTED, BROKEN], {"count": 1, "across": "damage"}),
        ([DENTED, BROKEN], {"count": 3, "across": "damage"}),
        ([DENTED, {}], {"count": "all", "across": "damage"}),
    ],
)
def test_a_name_that_could_mean_different_items_is_refused(sketch, items, options):
    for fields in items:
        sketch.item(**fields)
    refused = refusal(pick, sketch, "vase", ANN, **options)
    assert isinstance(refused, cw.Ambiguous)
    assert bool(refused.to_type) is (options.get("count") in (None, 1))


def test_the_refusal_describes_up_to_ten_kinds(sketch):
    sketch.item(count=2, value=8, note="blue"), sketch.item(owner=BO, **DENTED)
    assert refusal(pick, sketch, "vase", None).remedy == (
        "Give its number: 1 (Ann, ×2, intact, “blue”, 4 cp each) or 2 (Bo, ×1, dented)."
    )
    for due in range(2, 13):
        sketch.item("Pot", **ORDERED | {"due": due})
    assert refusal(pick, sketch, "pot", None).remedy.endswith(" or 12 (Ann, on order, due on day 11).")


def test_a_count_that_cannot_be_taken_is_refused(sketch, forge_sketch):
    sketch.item(count=2), sketch.item("Pot", **HEAP), forge_sketch.item()
    assert refusal(pick, sketch, "vase", ANN, 3).cause == "Ann has only 2 × Vase (intact)."
    assert refusal(pick, forge_sketch, "vase", ANN, 2).cause == "Ann has only 1 × Vase."
    assert (
        refusal(pick, sketch, "pot", ANN, 2).cause == "Pot #2 is marked for salvage, and stays in one heap."
    )


def test_an_item_on_a_bench_or_on_order_is_not_free(sketch):
    benched, ordered, free = sketch.item(), sketch.item(**ORDERED), sketch.item()
    sketch.new_job(item=benched.id)
    assert refusal(stacks.check_free, sketch, benched).cause == "Vase #1 is on the bench, in job 1."
    assert refusal(stacks.check_free, sketch, ordered).cause == "Vase #2 is on order, due on day 5."
    assert pick(sketch, "vase", ANN).stack == [free]


def test_splitting_shares_the_value_and_keeps_both_parts_on_their_bench(sketch):
    vases = sketch.item(count=5, value=35, split_from="item:9")
    sketch.new_job(item=vases.id)
    take(sketch, Picked([vases], 2), note="blue")
    found = [(item.count, item.value, item.note, item.origin) for item in sketch.all(Item)]
    assert found == [(3, 21, "", "item:9"), (2, 14, "blue", "item:9")]
    assert sketch.job("1").item_ids == ("item:1", "item:2")


def test_a_job_takes_just_the_items_that_it_was_planned_for(sketch):
    picked = Picked([sketch.item(), sketch.item(), sketch.item(count=3), sketch.item()], 4)
    taken = stacks.take_for_job(sketch, sketch.new_job(**stacks.job_fields(picked)), 4)
    assert sketch.job("1").item_ids == tuple(item.id for item in taken) == ("item:1", "item:2", "item:5")
    assert [item.count for item in sketch.all(Item)] == [1, 1, 1, 1, 2]
