"""Finding records by what people type, and reading the campaign's clock."""

from fractions import Fraction

import pytest

import craftwright as cw
from craftwright import commands as c
from craftwright.campaign.state.events import Inconsistent
from craftwright.campaign.state.records import (
    Artisan,
    Downtime,
    Item,
    JobRecord,
    Market,
    Promise,
    Proposal,
    Town,
)
from tests.sketches import ANN, BO, CY, STASH, refusal


def test_an_id_is_shown_as_a_name_and_other_text_is_left_alone(sketch):
    sketch.item()
    texts = ANN, "item:1", "item:9", "item:x", "vase:1", "Ann"
    assert list(map(sketch.called, texts)) == ["Ann", "Vase #1", "item #9", "item:x", "vase:1", "Ann"]
    assert sketch.name("item:9") == "(undone)"


def test_a_record_that_is_missing_or_of_no_known_kind_is_damage(sketch):
    with pytest.raises(Inconsistent, match="is missing"):
        sketch.get(Item, ANN)
    with pytest.raises(Inconsistent, match="no known kind"):
        sketch.parse("dragon:1", "{}")


@pytest.mark.parametrize(
    ("typed", "owner", "said"),
    [
        ("item:9", None, "Item #9 is no longer here. Look again at where things stand."),
        ("item:2", None, "old pot #2 is no longer here. The log tells what became of it."),
        ("item:2", BO, "old pot #2 is no longer here. Look again at where things stand."),
        ("item:1", BO, "Vase #1 belongs to Ann, not to Bo. Look again at where things stand."),
        ("job:1", BO, "Bow #1 is no item. Look again at where things stand."),
        (CY, BO, "Cy is no item. Look again at where things stand."),
        ("vase", None, "More than one item is called “vase”. Give its number: 1 (Ann) or 3 (Cy)."),
    ],
)
def test_an_item_that_cannot_be_meant_is_refused_with_the_reason(sketch, typed, owner, said):
    sketch.item(), sketch.item("old pot", gone=True), sketch.item(owner=CY), sketch.new_job()
    refused = refusal(sketch.owned, Item, typed, owner)
    assert (str(refused), refused.field) == (said, "item")


def test_an_item_is_found_by_name_or_number_among_its_owners(sketch):
    hers, gone, theirs = sketch.item(), sketch.item("Pot", gone=True), sketch.item(owner=CY)
    assert [sketch.owned(Item, typed, ANN) for typed in ("vase", "1", "Vase #1", "item:1")] == [hers] * 4
    assert sketch.owned(Item, "vase", CY) == theirs
    assert [sketch.owned(Item, typed, gone=True) for typed in ("pot", "2")] == [gone] * 2
    assert isinstance(refusal(sketch.owned, Item, "pot"), cw.Unknown)
    assert refusal(sketch.owned, Item, "vase", BO).remedy == "Bo has none."
    assert refusal(sketch.owned, JobRecord, "bow").remedy == "There are none."


def test_at_most_ten_numbers_are_offered(sketch):
    assert refusal(sketch.owned, Proposal, "7").remedy == "None is open."
    for _ in range(11):
        sketch.item()
        sketch.add(Proposal, name="Plan", owner=ANN, detail="", command={}, needs=())
    assert refusal(sketch.owned, Item, "vase").remedy.endswith("9 (Ann) or 10 (Ann).")
    assert refusal(sketch.owned, Proposal, "plan").remedy.endswith(
        "open one: 1, 2, 3, 4, 5, 6, 7, 8, 9 or 10."
    )


def test_only_a_search_for_anyone_finds_those_who_have_left(sketch):
    sketch.set(CY, gone=True)
    assert [sketch.anyone(name).id for name in ("cy", "Bo", "the stash")] == [CY, BO, STASH]
    assert [worker.id for worker in sketch.workers()] == [ANN, BO]
    assert refusal(sketch.character, CY).cause == "Cy is no longer here."
    assert refusal(sketch.find, Town, "Kaldor", "town").remedy == "Add a town first."
    assert "Add a" not in str(refusal(sketch.character, "Zed"))


@pytest.mark.parametrize(
    ("day", "party_in", "ordered_in", "said", "can_collect"),
    [
        (4, None, None, "on order, due on day 5", False),
        (5, None, None, "on order, due on day 5", True),
        (4, "town:1", "town:1", "on order, due on day 5", False),
        (5, "town:1", "town:1", "on order, due on day 5", True),
        (4, None, "town:1", "on order in Kaldor, due on day 5", False),
        (5, None, "town:1", "ready to collect in Kaldor", False),
        (6, None, "town:1", "ready to collect in Kaldor", False),
        (6, None, "town:2", "on order, due on day 5", True),
    ],
)
def test_an_order_waits_for_its_day_and_its_town(sketch, day, party_in, ordered_in, said, can_collect):
    sketch.add(Town, name="Kaldor"), sketch.add(Town, name="Razed", gone=True)
    sketch.set("campaign", day=day, town=party_in)
    item = sketch.item(due=5, commission=Promise(artisan="artisan:1", ends=5, town=ordered_in))
    assert (sketch.on_order(item), sketch.can_collect(item)) == (said, can_collect)


def test_an_order_of_an_older_format_arrives_by_its_day_alone(sketch):
    items = [sketch.item(due=due) for due in (None, 1, 2)]
    assert list(map(sketch.on_order, items)) == ["", "", "on order, due on day 2"]
    sketch.item(due=2, gone=True)
    assert sketch.items_with_due_days() == items[1:]


def test_a_towns_own_market_and_temper_count_while_the_party_is_there(sketch):
    usual, own = Market(pays=1, takes=1), Market(pays=1, takes=2)
    sketch.set("campaign", market=usual)
    assert (sketch.market, sketch.is_friendly) == (usual, True)
    sketch.set("campaign", town=sketch.add(Town, name="Tashal").id)
    assert (sketch.market, sketch.is_friendly) == (usual, False)
    sketch.set("town:1", market=own)
    sketch.open_downtime(1, friendly=True)
    assert (sketch.market, sketch.is_friendly, sketch.period) == (own, True, "1/1town:1")


def test_what_belongs_to_another_town_is_out_of_reach(sketch):
    kaldor, tashal = (sketch.add(Town, name=name).id for name in ("Kaldor", "Tashal"))
    osric, pedlar = sketch.add(Artisan, name="Osric", town=kaldor), sketch.add(Artisan, name="Pedlar")
    assert (sketch.here(Artisan), sketch.elsewhere(Artisan)) == ([pedlar], [osric])
    assert sketch.why_not_here(osric) == "Osric is in Kaldor, and the party is not there."
    assert [sketch.is_at_hand(each.id) for each in (osric, pedlar)] == [False, True]
    sketch.set("campaign", town=tashal)
    assert refusal(sketch.find_here, Artisan, "osric", "by").cause.endswith("the party is in Tashal.")
    sketch.set("campaign", town=kaldor)
    assert sketch.find_here(Artisan, "osric", "by") == osric
    for at_hand, expected in ((None, [True, True]), ((osric.id,), [True, False]), ((), [False, False])):
        sketch.open_downtime(1, at_hand=at_hand)
        assert [sketch.is_at_hand(each.id) for each in (osric, pedlar)] == expected


@pytest.fixture
def day_3(sketch):
    """Day 3 began at hour 16. Ann has since worked 17 hours, and Bo, who works half days, one day."""
    sketch.set("campaign", day=3, hour=Fraction(16))
    sketch.set(ANN, spent_to=Fraction(33))
    sketch.set(BO, spent_to=Fraction(24), day_hours=4)
    return sketch


def test_between_downtimes_everyone_is_on_the_day_of_whoever_has_worked_longest(day_3):
    assert [day_3.day_of(who) for who in (ANN, BO, STASH, None)] == [5] * 4
    assert (day_3.today, day_3.arrival, day_3.closing, day_3.downtime_number) == (5, 32, None, 0)
    assert day_3.hours_left(day_3.character("Ann")) is None
    assert (day_3.next_dawn(), day_3.next_dawn(2)) == ({"day": 6, "hour": 40}, {"day": 8, "hour": 56})


def test_in_a_downtime_each_has_their_own_day_and_hours(day_3):
    day_3.open_downtime(4)
    assert [day_3.day_of(who) for who in (ANN, BO, CY, STASH, None)] == [5, 4, 3, 3, 3]
    assert [day_3.hours_left(worker) for worker in day_3.workers()] == [15, 12, 32]
    assert (day_3.arrival, day_3.closing) == (16, 48)
    assert [day_3.day_at(Fraction(hour)) for hour in (39, 40, 48, 99)] == [5, 6, 6, 6]
    day_3.open_downtime(2, hours=10)
    assert [day_3.hours_left(worker) for worker in day_3.workers()] == [0, 1, 10]


def test_people_work_together_at_the_pace_of_the_shortest_day(day_3):
    day_3.set(CY, day_hours=12)
    assert [day_3.pace(*people) for people in ([ANN], [CY], [ANN, BO])] == [1, 1, Fraction(1, 2)]
    assert day_3.calendar(ANN, BO).day_hours == 4


def test_a_day_of_24_hours_is_worked_in_full(sketch):
    rules = sketch.rules.model_copy(
        update={"calendar": sketch.rules.calendar.model_copy(update={"day_hours": 24})}
    )
    sketch.set("rules", rulebook=sketch.keep_rules(rules))
    assert sketch.shortest_day(ANN) == 24


def test_time_shared_in_another_downtime_is_forgotten(sketch):
    ann = sketch.set(ANN, shared={"job:1": 5}, shared_in=2)
    for number, shared in ((1, {}), (2, {"job:1": 5}), (3, {})):
        sketch.set("campaign", downtime=Downtime(number=number, days=1))
        assert sketch.shared_time(ann) == shared


def test_an_article_that_was_removed_is_not_listed(sketch):
    assert sketch.pack.listed("Rivet set").price == 25
    (listing,) = (i for i in sketch.records_read if i.startswith("article:"))
    sketch.set(listing, gone=True)
    assert sketch.pack.listed("Rivet set") is None


def test_orders_are_still_found_once_every_artisan_has_left(hourly):
    hourly.do(c.AddArtisan(name="Osric", edu=1, dex=1))
    hourly.do(c.Commission(who="Mira", name="Dagger", by="Osric", price=40))
    hourly.do(c.Remove(artisan="Osric"))
    hourly.do(c.AddItem(who="Mira", name="due"))
    with hourly.view() as view:
        assert [item.name for item in view.items_with_due_days()] == ["Dagger"]


def test_a_proposals_terms_do_not_depend_on_the_order_of_its_fields(sketch):
    commands = {"a": 1, "b": 2}, {"b": 2, "a": 1}, {"a": 1, "b": 3}
    first, same, other = (
        sketch.add(Proposal, name="Plan", owner=ANN, detail="", command=each, needs=()).terms
        for each in commands
    )
    assert first == same != other
