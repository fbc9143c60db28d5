"""The effects that are read from a draft."""

from fractions import Fraction

import pytest

from craftwright import commands as c
from craftwright.campaign.changes.compare import effects_of
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.effects import ItemEffect, JobEffect, JobSize
from craftwright.campaign.state.records import Character, Promise, Record
from tests.sketches import ANN, BO, CY, STASH


def effects(draft):
    draft.note("test", "Something happens.")
    return effects_of(draft)


def test_coin_and_materials_are_added_up_apart(sketch):
    for who, what, amount in ((ANN, "coin", -5), (ANN, "coin", 2), (BO, "materials", 4), (BO, "source:1", 1)):
        sketch.move(who, what, amount, "trade")
    for amount in (1, -1):
        sketch.move(CY, "coin", amount, "trade")
    found = effects(sketch)
    assert (found.coin, found.materials, found.hours) == ({ANN: -3}, {BO: 5}, {})


@pytest.mark.parametrize(
    ("change", "hours", "over"),
    [
        ({"hours_worked": 13, "spent_to": 13}, 3, None),
        ({"hours_worked": 13, "spent_to": 20}, 3, None),
        ({"spent_to": 14}, 4, None),
        ({"spent_to": 14, "day_hours": 4}, 2, None),
        ({"hours_worked": 7, "spent_to": 7}, -3, None),
        ({"hours_worked": 7, "spent_to": 8}, -3, 1),
        ({"hours_worked": 7}, -3, 3),
        ({"name": "Myra"}, None, None),
    ],
)
def test_hours_are_those_worked_or_else_those_that_pass(hourly, change, hours, over):
    hourly.do(c.Start(who="Mira", name="bow", price=300))
    hourly.do(c.Work(who="Mira", hours=10, dice=["4"] * 20))
    with hourly.view() as view:
        draft = Draft(view)
        draft.change(draft.get(Record, ANN), **change)
        found = effects(draft)
    assert (found.hours.get(ANN), found.hours_over.get(ANN)) == (hours, over)


def test_days_that_pass_for_everyone_are_no_ones_hours(sketch):
    sketch.set("campaign", day=2, hour=Fraction(8))
    sketch.set(ANN, name="Anna")
    assert effects(sketch).hours == {}


def test_identical_items_are_counted_together_and_those_on_order_keep_their_secret(sketch):
    sketch.item(count=2, value=10)
    sketch.item(value=5)
    sketch.item(value=5, gone=True)
    sketch.item(value=9, owner=STASH, due=4, commission=Promise(artisan="artisan:1", ends=4))
    assert effects(sketch).items == (
        ItemEffect(who=ANN, name="Vase", count=3, state="intact", value_each=5),
        ItemEffect(who=STASH, name="Vase", count=1, state="on order", due=4),
    )


def test_new_jobs_are_counted_with_their_size_and_the_item_that_they_work_on(sketch):
    sketch.new_job(), sketch.new_job(), sketch.new_job("Axe", item=sketch.item(owner=BO).id)
    starts = {"who": ANN, "change": "starts", "size": JobSize(price=30)}
    assert effects(sketch).jobs == (
        JobEffect(name="Bow", count=2, **starts),
        JobEffect(name="Axe", item="Vase", item_owner=BO, **starts),
    )


def test_a_stored_job_changes_ends_changes_hands_or_starts_again(hourly):
    for name in ("a", "b", "c", "d"):
        hourly.do(c.Start(who="Mira", name=name, price=30))
    hourly.do(c.Abandon(job="4"))
    with hourly.view() as view:
        draft = Draft(view)
        for number, change in enumerate(({"rank": 9}, {"gone": True}, {"owner": BO}, {"gone": False}), 1):
            draft.change(draft.get(Record, f"job:{number}"), **change)
        assert effects(draft).jobs == (
            JobEffect(who=ANN, name="a", change="changes"),
            JobEffect(who=ANN, name="b", change="ends"),
            JobEffect(who=ANN, name="c", change="ends"),
            JobEffect(who=BO, name="c", change="starts", taken_over=True),
            JobEffect(who=ANN, name="d", change="starts", again=True),
        )


def test_a_helpers_hours_are_set_aside_for_each_new_job(forge_sketch):
    job = forge_sketch.new_job(assistants=(BO,))
    forge_sketch.new_job(assistants=(BO,))
    hours, _ = forge_sketch.bench.most_needed(forge_sketch, job)
    assert effects(forge_sketch).most_hours == {BO: 2 * hours}


def test_a_stored_item_that_changes_hands_is_one_persons_loss_and_anothers_gain(hourly):
    hourly.do(c.AddItem(who="Mira", name="Vase", count=3))
    with hourly.view() as view:
        draft = Draft(view)
        draft.change(draft.get(Record, "item:1"), owner=BO)
        draft.add(Character, name="Newcomer")
        found = effects(draft)
    assert ([(item.who, item.count) for item in found.items], found.hours) == ([(ANN, -3), (BO, 3)], {})
    assert not found.dice_decide
