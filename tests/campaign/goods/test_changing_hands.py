"""Jobs and goods that pass to someone else, orders that arrive, and places that the party leaves."""

from fractions import Fraction

import pytest

from craftwright.campaign.goods import towns
from craftwright.campaign.goods.deliveries import deliver_due, first_free_day, free_hours_before
from craftwright.campaign.goods.handover import leave_everything, pass_job
from craftwright.campaign.state.records import (
    GM,
    Artisan,
    Delivery,
    Item,
    Order,
    Promise,
    Town,
    TrackedWant,
    Want,
    WishList,
)
from craftwright.rulesets.hourly.campaign.records import Source
from tests.sketches import ANN, BO, CY, STASH, refusal


def test_a_job_joins_the_end_of_its_new_crafters_queue_with_no_question(sketch):
    bo, asked = sketch.character("Bo"), {"waiting": Order(period="1/0"), "prompt": "1.1"}
    first = pass_job(sketch, sketch.new_job(priority=3, work=4, **asked), bo, "crafter", ", who is ill")
    sketch.change(first, rank=6)
    second = pass_job(sketch, sketch.new_job(), bo, "crafter")
    assert (first.owner, first.rank, first.priority, first.waiting, first.prompt) == (BO, 1, 0, None, None)
    assert second.rank == 7
    assert sketch.told[0] == "Bo takes over Bow #1 from Ann, who is ill. Work so far: 4 of 30 cp."


@pytest.mark.parametrize(("activity", "owner"), [("salvage", BO), ("craft", ANN)])
def test_only_an_item_being_salvaged_goes_with_its_job(sketch, activity, owner):
    job = sketch.new_job(activity=activity, item=sketch.item(value=40, pool=30).id)
    pass_job(sketch, job, sketch.character("Bo"), "crafter")
    assert sketch.maybe("item:1").owner == owner


def test_an_heir_gets_all_that_was_the_givers_and_nothing_of_anyone_elses(forge_sketch):
    sketch = forge_sketch
    sketch.item(), sketch.item(owner=CY)
    sketch.new_job(assistants=(BO,))
    sketch.new_job(owner=CY, assistants=(ANN,), recipient=ANN), sketch.new_job(owner=CY, recipient=CY)
    lines = [TrackedWant(want=Want(name="Bow", owner=owner)) for owner in (CY, ANN, None)]
    sketch.add(WishList, name="Wishes", asked={}, lines=lines, due=1, until={})
    leave_everything(sketch, sketch.character("Ann"), sketch.character("Bo"))
    jobs = [(job.owner, job.helpers, job.recipient) for job in map(sketch.job, "123")]
    assert jobs == [(BO, (), None), (CY, (), BO), (CY, (), CY)]
    assert sketch.told[1:] == ["Bow #2 goes on without Ann."]
    assert [item.owner for item in sketch.all(Item)] == [BO, CY]
    assert [worker.coin for worker in sketch.workers()] == [0, 200, 100]
    assert [line.want.owner for line in sketch.all(WishList)[0].lines] == [CY, BO, None]


def ordered(sketch, due, ends=None, town=None, artisan="artisan:1", **fields):
    return sketch.item(due=due, commission=Promise(artisan=artisan, ends=ends or due, town=town), **fields)


def test_orders_arrive_in_the_order_of_their_days_and_are_dated_by_them(sketch):
    sketch.add(Artisan, name="Osric")
    ordered(sketch, 5, owner=STASH), ordered(sketch, 3, count=2), ordered(sketch, 3), ordered(sketch, 6)
    sketch.set("campaign", day=5)
    deliver_due(sketch)
    assert [(event.text, event.day, event.downtime) for event in sketch.events] == [
        ("Osric delivers 3 × Vase to Ann: intact.", 3, None),
        (f"Osric delivers Vase to {sketch.name(STASH)}: intact.", 5, None),
    ]
    assert [(news.item, news.reader) for news in sketch.all(Delivery)] == [("item:2", ANN), ("item:1", GM)]
    assert [item.due for item in sketch.all(Item)] == [None, None, None, 6]


def test_an_order_that_waited_in_a_town_arrives_on_the_day_that_the_party_does(forge_sketch):
    sketch = forge_sketch
    sketch.add(Artisan, name="Osric")
    ordered(sketch, 3)
    sketch.set("campaign", day=9, town=sketch.add(Town, name="Kaldor").id)
    sketch.open_downtime(1)
    deliver_due(sketch)
    assert [(e.text, e.day, e.downtime) for e in sketch.events] == [("Osric delivers Vase to Ann.", 9, 1)]


def test_an_order_of_an_older_format_is_delivered_only_as_its_day_comes(sketch):
    sketch.item(due=1), sketch.item("Pot", due=2)
    sketch.set("campaign", day=2)
    deliver_due(sketch)
    assert sketch.told == ["An artisan delivers Pot to Ann: intact."]


def test_each_client_has_their_own_queue_with_each_artisan(sketch):
    osric = sketch.add(Artisan, name="Osric")
    (
        ordered(sketch, 5, Fraction(9, 2)),
        ordered(sketch, 7, owner=STASH),
        ordered(sketch, 9, artisan="artisan:2"),
    )
    sketch.item(due=20)
    days = [first_free_day(sketch, osric, *clients) for clients in ([ANN], [BO], [ANN, BO], [])]
    assert days == [4.5, 1, 4.5, 7]
    assert [free_hours_before(sketch, osric, day, ANN) for day in (4, 5, 7)] == [0, 4, 20]
    assert first_free_day(sketch, sketch.change(osric, free_from=Fraction(3)), BO) == 3


def test_a_place_is_a_town_however_it_is_spaced_but_a_near_miss_is_refused(sketch):
    town = sketch.add(Town, name="Port Kaldor")
    found = [towns.town_at(sketch, place) for place in ("port kaldor", "Kaldor Port", "Portkaldor", "A cave")]
    assert found == [town, town, town, None]
    for place in ("Port", "Port Kaldur"):
        assert refusal(towns.town_at, sketch, place).remedy.startswith("Did you mean “Port Kaldor”?")
    assert [towns.read_town(sketch, name) for name in (None, "Everywhere", "port kaldor")] == [
        None,
        None,
        town,
    ]


def test_only_a_job_whose_place_is_left_behind_is_put_on_hold(sketch):
    kaldor, tashal, ruin = (sketch.add(Town, name=name) for name in ("Kaldor", "Tashal", "Ruin"))
    for name, town in (("Grove", kaldor.id), ("Mine", tashal.id), ("Hedge", None)):
        sketch.new_job(place=sketch.add(Source, name=name, town=town).id)
    sketch.new_job()
    assert towns.move_party(sketch, kaldor) == []
    towns.prepare_to_remove(sketch, ruin)
    assert refusal(towns.prepare_to_remove, sketch, kaldor).cause == "Kaldor still has Grove."
    assert towns.move_party(sketch, ruin) == ["Bow #1 is on hold, because Grove is in Kaldor."]
    towns.prepare_to_remove(sketch, ruin)
    assert sketch.town is None
