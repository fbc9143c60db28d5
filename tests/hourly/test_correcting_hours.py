"""A corrected hour changes slights, debts, purses and items by exactly the difference."""

import pytest

from craftwright import commands as c
from craftwright.campaign.work.job_history import JobHistory
from tests.hourly.at_the_table import (
    DEAR_MATERIALS,
    TOWN,
    house_rules,
    job_record,
    purse,
    refusal,
    said,
    work,
)
from tests.support import character, do

TWO_SLIGHTS = "[bad_things]\ninjury_slight = 2"


def bow(campaign, name="Mira", price=30, **more):
    campaign.do(c.Start(who=name, name="bow", price=price, **more))


def correct(campaign, roll, dice, then="", name="Mira"):
    then = then.split(",") if then else ()
    return said(campaign.do(c.Correct(who=name, roll=roll, dice=dice, then=then)))


def give_tobin(campaign, **change):
    campaign.do(c.Adjust(who="Tobin", reason="a gift", **change))


def test_an_injury_in_the_last_hour_gives_and_takes_back_its_slights(hourly):
    house_rules(hourly, TWO_SLIGHTS)
    bow(hourly)
    work(hourly, "Mira", 2, "5,5,1,1", "injury")
    hourly.do(c.Adjust(who="Mira", slight="+1", reason="a fall"))

    assert "slight" not in correct(hourly, 1, "6,6")
    assert "Mira no longer has slight on the next roll." in correct(hourly, 2, "4,4")
    assert character(hourly, "Mira").slight == 1
    assert "Mira now has slight on the next roll." in correct(hourly, 2, "1,1")
    assert character(hourly, "Mira").slight == 3


@pytest.mark.parametrize(("slight", "dice", "after"), [(0, "4,4", 0), (1, "4,4", 0), (10, "1,2", 10)])
def test_a_corrected_slight_never_falls_below_none(hourly, slight, dice, after):
    house_rules(hourly, TWO_SLIGHTS)
    bow(hourly)
    work(hourly, "Mira", 1, "1,1", "injury")
    hourly.do(c.Adjust(who="Mira", slight=slight, reason="so it goes"))

    assert ("no longer has" in correct(hourly, 1, dice)) == (slight != after)
    assert character(hourly, "Mira").slight == after


def test_a_slight_that_another_job_has_used_is_not_taken_back_twice(hourly):
    bow(hourly)
    hourly.do(c.Start(who="Mira", name="knife", price=30))
    work(hourly, "Mira", 1, "1,1", "injury", job="bow")
    work(hourly, "Mira", 1, "1,1,1", "injury", job="knife")

    correct(hourly, 1, "4,4")

    assert character(hourly, "Mira").slight == 1


@pytest.mark.parametrize(("favour", "dice", "done"), [(0, "6,6,1", 5), (1, "4,4", 3), (2, "1,6,6", 5)])
def test_the_hour_after_an_injury_that_is_corrected_away_loses_its_slight(hourly, favour, dice, done):
    bow(hourly)
    work(hourly, "Mira", 1, "1,1", "injury")
    if favour:
        hourly.do(c.Adjust(who="Mira", favour=favour, reason="luck"))
    work(hourly, "Mira", 1, dice)

    # With a favour, the hour now takes one more die than it did.
    correct(hourly, 1, "2,2", "6" if favour else "")

    assert job_record(hourly).work == done


def test_the_hour_after_a_new_injury_gains_its_slight(hourly):
    bow(hourly)
    work(hourly, "Mira", 2, "4,4,6,6")

    correct(hourly, 1, "1,1", "injury,3")

    assert job_record(hourly).work == 3  # 6, 3 and Mira's 1.


def test_an_hour_keeps_its_own_edge_if_another_job_came_between(hourly):
    bow(hourly)
    hourly.do(c.Start(who="Mira", name="knife", price=30))
    for job, dice in ("bow", "4,4"), ("knife", "4,4"), ("bow", "6,6"):
        work(hourly, "Mira", 1, dice, job=job)

    correct(hourly, 1, "1,1", "injury")

    assert (job_record(hourly).work, character(hourly, "Mira").slight) == (5, 0)


@pytest.mark.parametrize(
    ("mark", "count", "dice", "done"),
    [("favour", 1, "1,6,6", 5), ("slight", 1, "6,6,1", 1), ("slight", 2, "6,6,6,3", 3)],
)
def test_a_replayed_hour_has_the_favours_or_slights_that_it_was_rolled_with(hourly, mark, count, dice, done):
    bow(hourly)
    work(hourly, "Mira", 1, "4,4")
    hourly.do(c.Adjust(who="Mira", reason="so it goes", **{mark: count}))
    work(hourly, "Mira", 1, dice)
    hourly.do(c.Adjust(who="Mira", slight=1, reason="a fall"))
    work(hourly, "Mira", 1, "6,6,1")

    correct(hourly, 1, "5,5")

    assert job_record(hourly).work == 3 + done + 1


def test_a_replayed_hour_has_the_stats_and_the_doubling_of_its_day(hourly):
    bow(hourly, "Tobin", 90)
    give_tobin(hourly, materials="+9")
    work(hourly, "Tobin", 2, "4,4,4,5")
    hourly.do(c.OpenDowntime(days=1, friendly=True, tools=False))
    work(hourly, "Tobin", 1, "6,6")
    do(hourly, c.CloseDowntime(), TOWN, c.EditCharacter(who="Tobin", edu=2, dex=3))
    work(hourly, "Tobin", 1, "4,4")

    correct(hourly, 1, "5,5", name="Tobin")

    assert job_record(hourly).work == 3 + 1 + 5 + 6


@pytest.mark.parametrize(("in_community", "gathered"), [(True, 10), (False, 5)])
def test_a_corrected_gathering_is_doubled_only_in_the_community(hourly, in_community, gathered):
    do(
        hourly,
        TOWN,
        c.AddSource(name="Wood", in_community=in_community),
        c.Gather(who="Tobin", source="Wood", hours=3),
    )
    work(hourly, "Tobin", 1, "4,4")

    correct(hourly, 1, "6,6", name="Tobin")

    assert purse(hourly, "Tobin") == (0, gathered)


def test_work_from_paper_and_work_that_the_gm_set_are_kept(hourly):
    bow(hourly, price=90, done=7)
    work(hourly, "Mira", 1, "4,4")
    hourly.do(c.EditJob(job="bow", done=20))
    work(hourly, "Mira", 2, "4,4,4,4")
    do(
        hourly,
        c.EditJob(job="bow", done=0),
        c.EditJob(job="bow", take_mint=False),
        c.EditJob(job="bow", done=2),
    )

    correct(hourly, 1, "6,6")
    assert job_record(hourly).work == 6
    correct(hourly, 1, "2,2")
    assert job_record(hourly).work == 1
    correct(hourly, 2, "2,2")
    correct(hourly, 3, "2,2")
    assert job_record(hourly).work == 0


def test_new_damage_to_tools_is_paid_at_once_or_else_owed(hourly):
    bow(hourly, "Tobin")
    give_tobin(hourly, materials="+9", coin="+15")
    work(hourly, "Tobin", 3, "4,4,4,4,4,4")

    assert "owes" not in correct(hourly, 1, "1,1", "tools", "Tobin")
    assert "Tobin now owes 10 cp to repair the tools." in correct(hourly, 2, "1,1", "tools", "Tobin")
    assert (*purse(hourly, "Tobin"), character(hourly, "Tobin").tools_owed) == (5, 6, 10)

    give_tobin(hourly, coin="+20")
    correct(hourly, 3, "5,5", name="Tobin")
    assert (*purse(hourly, "Tobin"), character(hourly, "Tobin").tools_owed) == (25, 6, 10)

    for roll, coin in (1, 25), (2, 35):
        correct(hourly, roll, "4,4", name="Tobin")
        assert (*purse(hourly, "Tobin"), character(hourly, "Tobin").tools_owed) == (coin, 6, 0)


def test_new_waste_is_paid_at_once_or_else_owed(hourly):
    bow(hourly, "Tobin")
    give_tobin(hourly, materials="+9")
    work(hourly, "Tobin", 3, "4,4,4,4,4,4")

    assert "owes" not in correct(hourly, 1, "1,1", "waste,1,1,2", "Tobin")
    assert "Tobin now owes 5 cp for wasted materials." in correct(hourly, 2, "1,1", "waste,1,2,2", "Tobin")
    assert (*purse(hourly, "Tobin"), job_record(hourly).owed) == (0, 2, 5)

    correct(hourly, 1, "4,4", name="Tobin")
    assert (*purse(hourly, "Tobin"), job_record(hourly).owed) == (0, 2, 1)
    correct(hourly, 2, "4,4", name="Tobin")
    assert (*purse(hourly, "Tobin"), job_record(hourly).owed) == (0, 6, 0)


def test_a_finished_item_cannot_be_left_with_waste_unpaid(hourly):
    bow(hourly, "Tobin", 5)
    give_tobin(hourly, materials="+4")
    work(hourly, "Tobin", 2, "2,3,6,6")

    refused = refusal(hourly, c.Correct(who="Tobin", roll=1, dice="1,1", then=["waste", "1", "2", "2"]))

    assert refused[0].startswith("That correction would take 3 cp of materials more than Tobin has now.")


def test_hours_that_a_correction_adds_must_be_paid_for(hourly):
    house_rules(hourly, DEAR_MATERIALS)
    bow(hourly, "Tobin", 5)
    give_tobin(hourly, materials="+3")
    work(hourly, "Tobin", 1, "6,6")
    longer = c.Correct(who="Tobin", roll=1, dice="4,4", then=["5", "5", "4", "4"])
    assert refusal(hourly, longer)[0].startswith("That correction would take 3 cp of materials more")

    give_tobin(hourly, materials="+3")
    hourly.do(longer)

    assert (*purse(hourly, "Tobin"), character(hourly, "Tobin").hours_worked) == (0, 0, 3)
    assert [(item.state, item.how) for item in hourly.items().items] == [
        ("intact, amateurish", "Crafted in 3 hours for 6 cp")
    ]


def test_hours_that_are_no_longer_needed_are_refunded_in_the_form_that_they_were_paid(hourly):
    def held():
        with hourly.view() as view:
            return {lot: amount for lot, amount in view.character("Tobin").purse.items() if amount}

    house_rules(hourly, DEAR_MATERIALS)
    hourly.do(c.AddSource(name="Wood", suits=["bow"]))
    give_tobin(hourly, source="Wood", materials="+3")
    give_tobin(hourly, materials="+2", coin="+9")
    bow(hourly, "Tobin", 5, buy=True)
    work(hourly, "Tobin", 4, "2,3,2,3,2,3,6,6")
    assert held() == {}

    correct(hourly, 3, "6,6", name="Tobin")
    assert held() == {"coin": 6}
    correct(hourly, 2, "6,6", name="Tobin")
    assert held() == {"coin": 9, "materials": 1}
    correct(hourly, 1, "6,6", name="Tobin")
    assert held() == {"coin": 9, "materials": 2, "source:1": 1}


def test_a_job_that_bought_its_materials_buys_those_for_added_hours(hourly):
    bow(hourly, "Tobin", 5)
    give_tobin(hourly, coin="+9")
    work(hourly, "Tobin", 1, "6,6", buy=True)

    correct(hourly, 1, "4,4", "6,6", "Tobin")

    assert purse(hourly, "Tobin") == (7, 0)


def test_a_corrected_salvage_changes_its_heap_and_can_finish_or_reopen(hourly):
    house_rules(hourly, "[salvage]\nintact = 0.5")
    do(hourly, c.AddItem(who="Tobin", name="spear", value=12), c.Salvage(who="Tobin", item="spear"))
    work(hourly, "Tobin", 2, "4,4,4,4")

    for dice, left, materials in ("5,5", [2], 4), ("6,6", [], 6), ("2,3", [5], 1):
        correct(hourly, 1, dice, name="Tobin")
        assert ([item.salvage for item in hourly.items().items], purse(hourly, "Tobin")) == (
            left,
            (0, materials),
        )


def test_a_corrected_item_gains_or_loses_mint_but_use_and_damage_stand(hourly):
    def state():
        return hourly.items().items[0].state

    bow(hourly, price=3)
    work(hourly, "Mira", 1, "5,5")
    correct(hourly, 1, "6,6")
    assert state() == "Mint"

    hourly.do(c.Use(who="Mira", item="bow"))
    correct(hourly, 1, "5,6")
    assert state() == "intact"

    hourly.do(c.Damage(who="Mira", item="bow", condition="dented"))
    correct(hourly, 1, "5,5")
    assert state() == "dented, amateurish"


def test_noise_that_a_correction_moves_keeps_its_count_and_takes_the_latest_day(hourly):
    def heard():
        return [(noise.times, noise.day) for noise in hourly.status(forecasts=False).noises]

    bow(hourly, price=90)
    work(hourly, "Mira", 9, "1,1," + "4,4," * 7 + "4,4", "noise")
    correct(hourly, 9, "1,1", "noise")
    assert heard() == [(2, 2)]

    hourly.do(c.ClearNoise())
    correct(hourly, 9, "4,4")
    correct(hourly, 1, "4,4")
    assert heard() == []
    correct(hourly, 1, "1,1")
    assert heard() == [(1, 1)]


def test_only_the_last_hour_of_a_corrected_job_has_a_caption(hourly):
    bow(hourly)
    work(hourly, "Mira", 3, "4,4,1,1,5,5", "noise")
    hourly.do(c.EditCharacter(who="Mira", dex=3))

    correct(hourly, 1, "6,6")
    correct(hourly, 3, "4,5")

    assert [event.throw.answer for event in hourly.latest_rolls("job:1", 9) if event.caption] == [(4, 5)]


def test_an_hour_that_a_correction_added_keeps_the_conditions_of_the_hour_before(hourly):
    bow(hourly, price=12)
    work(hourly, "Mira", 2, "4,4,4,4")
    hourly.do(TOWN)
    work(hourly, "Mira", 1, "6,6")
    do(hourly, c.CloseDowntime(), c.Give(who="Mira", to="Tobin", item="bow"))
    hourly.do(c.EditCharacter(who="Mira", dex=3))
    correct(hourly, 3, "5,5", "5,5")

    correct(hourly, 1, "5,5")

    assert job_record(hourly).work == 3 + 1 + 6 + 6


def test_a_favour_that_only_lessened_two_slights_stays_a_slight_when_replayed(hourly):
    house_rules(hourly, TWO_SLIGHTS)
    bow(hourly)
    work(hourly, "Mira", 2, "4,4,1,1", "injury")
    hourly.do(c.Adjust(who="Mira", favour=1, reason="luck"))
    work(hourly, "Mira", 1, "6,6,1")

    correct(hourly, 1, "5,5")

    assert job_record(hourly).work == 3 + 1


@pytest.mark.parametrize("why", ["gathered", "salvaged"])
def test_a_corrected_yield_is_accounted_for_like_the_first(hourly, why):
    do(hourly, c.AddSource(name="Wood"), c.AddItem(who="Tobin", name="spear", value=100))
    gather, salvage = c.Gather(who="Tobin", source="Wood", hours=3), c.Salvage(who="Tobin", item="spear")
    hourly.do(gather if why == "gathered" else salvage)
    work(hourly, "Tobin", 1, "4,4")

    correct(hourly, 1, "6,6", name="Tobin")

    with hourly.view() as view:
        events = JobHistory(view, "job:1", ["character:2"]).own
        assert [(move.amount, move.why) for event in events for move in event.moves] == [(1, why), (4, why)]
