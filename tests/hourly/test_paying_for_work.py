"""What an hourly job takes from a crafter's purse, and what they are told when it runs short."""

import pytest

import craftwright as cw
from craftwright import commands as c
from craftwright.rulesets.hourly.campaign.records import HourlyRecord
from craftwright.rulesets.hourly.campaign.work import Means, job_on_the_calendar
from tests.hourly.at_the_table import (
    DEAR_MATERIALS,
    TOWN,
    WILDS,
    add_ace,
    house_rules,
    job_record,
    logged,
    purse,
    refusal,
    said,
    work,
)
from tests.support import character, do


def waits(campaign, name="Ace"):
    return character(campaign, name).jobs[0].waits


def warned_off(campaign):
    """The Bad Things that the crafter of the first job cannot safely afford."""
    with campaign.view() as view:
        record = view.get(HourlyRecord, "job:1")
        return Means(view, record).unpaid(job_on_the_calendar(view, record))


def test_an_hour_uses_stock_first_and_buys_the_rest_down_to_the_last_coin(hourly):
    house_rules(hourly, DEAR_MATERIALS)
    add_ace(hourly, 98, coin=9, materials=3)
    hourly.do(TOWN)

    for left in (9, 1), (6, 0), (0, 0):
        work(hourly, "Ace", 1)
        assert purse(hourly, "Ace") == left
    hourly.do(c.Adjust(who="Ace", coin="+5", reason="found"))

    # 68 of work is left, which is 7 doubled hours. They need 14 of materials, at 3 each.
    assert waits(hourly) == (
        "Ace has no materials for bow #1. The rest of it needs about 14 cp more in materials. "
        "There is not the coin to buy them: find about 37 cp more, or gather or salvage."
    )


@pytest.mark.parametrize(
    ("place", "buy", "remedy"),
    [
        (None, None, "Buy, gather"),
        (TOWN.model_copy(update={"tools": False}), False, "Buy, gather"),
        (WILDS, True, "Gather"),
    ],
)
def test_buying_is_suggested_only_where_materials_are_sold(hourly, place, buy, remedy):
    add_ace(hourly, 98, coin=500)
    if place:
        hourly.do(place)

    assert refusal(hourly, c.Work(who="Ace", hours=1, buy=buy))[0] == (
        "Ace has no materials for bow #1. The rest of it needs about 20 cp more in materials. "
        f"{remedy} or salvage some."
    )


def test_the_materials_still_needed_allow_for_the_end_of_the_doubling(hourly):
    add_ace(hourly, 298)
    hourly.do(TOWN)

    # 24 doubled hours do 240, and the other 58 take 12 hours.
    assert "needs about 36 cp more in materials" in waits(hourly)


def test_the_last_hour_needs_its_materials_too(hourly):
    add_ace(hourly, 1)

    assert "needs about 1 cp more in materials" in waits(hourly)


@pytest.mark.parametrize(
    ("materials", "more"), [(20, ""), (19, " The rest of bow #1 then needs about 1 cp more in materials.")]
)
def test_damaged_tools_say_how_much_is_missing(hourly, materials, more):
    add_ace(hourly, 98, coin=9, materials=materials)
    hourly.do(c.Adjust(who="Ace", tools_damaged=True, reason="dropped"))
    assert waits(hourly) == f"Ace's tools need 10 cp of repairs. Find 1 cp more in coin.{more}"

    hourly.do(c.Adjust(who="Ace", coin="+1", reason="found"))
    assert waits(hourly) is None
    work(hourly, "Ace", 1)

    assert (*purse(hourly, "Ace"), character(hourly, "Ace").tools_owed) == (0, materials - 1, 0)


def test_tools_that_can_just_be_paid_for_count_against_the_coin_for_materials(hourly):
    add_ace(hourly, 98, coin=10)
    hourly.do(c.Adjust(who="Ace", tools_damaged=True, reason="dropped"))

    assert waits(hourly).startswith("Ace has no materials for bow #1.")


def test_waste_is_owed_until_all_of_it_and_the_next_hour_can_be_paid(hourly):
    add_ace(hourly, 98, materials=6)
    hourly.do(c.EditJob(job="bow", owed=6))
    assert waits(hourly) == (
        "Ace owes 6 cp of wasted materials on bow #1, and has too little to go on. "
        "The rest of it needs about 20 cp more in materials. Buy, gather or salvage some."
    )

    hourly.do(c.Adjust(who="Ace", materials="+1", coin="+10", tools_damaged=True, reason="luck"))
    work(hourly, "Ace", 1)

    assert (*purse(hourly, "Ace"), job_record(hourly).owed) == (0, 0, 0)
    assert [event.text for event in logged(hourly, "payment")] == [
        "Ace pays 10 cp to repair the tools and 6 cp for wasted materials."
    ]


def test_a_debt_of_one_coin_for_tools_is_paid(hourly):
    house_rules(hourly, "[bad_things]\ntools_cost = 1")
    hourly.do(c.Start(who="Mira", name="bow", price=30))

    work(hourly, "Mira", 2, "1,1,4,4", "tools")

    assert (*purse(hourly, "Mira"), character(hourly, "Mira").tools_owed) == (499, 298, 0)


def test_stock_that_does_not_suit_is_named_with_a_way_to_allow_it(hourly):
    add_ace(hourly, 98)
    for name, amount in ("Old mine", 7), ("Flax field", 4), ("Quarry", 0):
        hourly.do(c.AddSource(name=name, suits=["nail", "rope"]))
        hourly.do(c.Adjust(who="Ace", source=name, materials="+9", reason="gathered"))
        hourly.do(c.Adjust(who="Ace", source=name, materials=f"-{9 - amount}", reason="lost"))

    refused = hourly.check(c.Work(who="Ace", hours=1))
    assert refused.cause.endswith(
        "materials. The 7 cp from Old mine suits only nail and rope. "
        "The 4 cp from Flax field suits only nail and rope."
    )
    assert refused.remedy.endswith("some. Or, if the GM agrees, change the job to allow that stock.")
    assert refused.to_type == "That is `job 1 --allow 'Old mine'`."

    hourly.do(c.Remove(source="Old mine"))
    assert hourly.check(c.Work(who="Ace", hours=1)).to_type == "That is `job 1 --allow 'Flax field'`."
    hourly.do(c.Remove(source="Flax field"))
    assert hourly.check(c.Work(who="Ace", hours=1)).remedy == "Buy, gather or salvage some."


def test_an_hour_is_paid_from_one_lot_after_another(hourly):
    house_rules(hourly, DEAR_MATERIALS)
    add_ace(hourly, 98, materials=4)
    do(
        hourly,
        c.AddSource(name="Wood", suits=["bow"]),
        c.Adjust(who="Ace", source="Wood", materials="+3", reason="cut"),
    )

    for left in {"source:1": 1, "materials": 4}, {"materials": 3}:
        work(hourly, "Ace", 1)
        with hourly.view() as view:
            assert {lot: amount for lot, amount in view.character("Ace").purse.items() if amount} == left


NO_COIN = "Ace has not the 10 cp in coin, so work would stop"
SHORT_AFTER_TOOLS = "Ace would then be short of materials to finish"
NO_STOCK = "Ace cannot cover up to 18 cp of materials, so work could stop"
SHORT_AFTER_WASTE = "Ace could then be short of materials to finish"


@pytest.mark.parametrize(
    ("coin", "materials", "expected"),
    [
        # The bow needs 20 hours, or 29 with slow dice. The worst waste is 18. Materials cost 3 each.
        (9, 47, {"tools": NO_COIN}),
        (10, 47, {}),
        (11, 43, {"waste": SHORT_AFTER_WASTE}),
        (12, 43, {}),
        (15, 18, {"tools": SHORT_AFTER_TOOLS, "waste": SHORT_AFTER_WASTE}),
        (16, 18, {"waste": SHORT_AFTER_WASTE}),
        (500, 17, {"waste": NO_STOCK}),
    ],
)
def test_a_bad_thing_is_warned_of_if_it_could_stop_the_work(hourly, coin, materials, expected):
    house_rules(hourly, "materials_price = 3")
    add_ace(hourly, 98, coin=coin, materials=materials)

    assert warned_off(hourly) == expected


def test_debts_count_against_the_next_bad_thing(hourly):
    add_ace(hourly, 3, coin=19, materials=22)
    do(hourly, c.EditJob(job="bow", owed=5), c.Adjust(who="Ace", tools_damaged=True, reason="dropped"))

    assert warned_off(hourly) == {"tools": NO_COIN, "waste": NO_STOCK}


def test_a_gatherer_needs_no_materials_and_can_always_afford_waste(hourly):
    do(hourly, c.AddSource(name="Wood"), c.Gather(who="Tobin", source="Wood", hours=50))
    assert list(warned_off(hourly)) == ["tools"]

    hourly.do(c.Adjust(who="Tobin", coin="+10", reason="found"))
    assert (warned_off(hourly), waits(hourly, "Tobin")) == ({}, None)


def test_each_hour_is_logged_on_its_own_day_and_a_day_ends_with_its_total(hourly):
    add_ace(hourly, 98, materials=99)
    work(hourly, "Ace", 6)

    work(hourly, "Ace", 11)

    rolls = sorted(logged(hourly, "roll"), key=lambda event: int(event.text.split()[4].rstrip(":")))
    assert [event.day for event in rolls] == [1] * 8 + [2] * 8 + [3]
    assert sorted((event.day, event.text) for event in logged(hourly, "day")) == [
        (1, "Ace ends the day on bow #1: 40 of 98 cp."),
        (2, "Ace ends the day on bow #1: 80 of 98 cp."),
    ]
    assert {event.text for event in logged(hourly, "stint")} == {
        "Ace works 6 hours on bow #1: 30 of 98 cp.",
        "Ace works 11 hours on bow #1: 85 of 98 cp.",
    }


def test_days_are_counted_from_the_start_of_a_later_downtime(hourly):
    add_ace(hourly, 998, materials=99)
    do(hourly, TOWN, c.CloseDowntime(), TOWN)

    work(hourly, "Ace", 9)

    assert sorted(event.day for event in logged(hourly, "roll")) == [4] * 8 + [5]


@pytest.mark.parametrize(
    ("dice", "taking", "look", "how"),
    [
        ("6,6,6,6", "", "Mint", "Crafted in 2 hours for 2 cp"),
        ("5,5,5,5", "", "sound but amateurish", "Crafted in 2 hours for 2 cp"),
        ("6,6,1,1,4,4", "mar", "intact", "Crafted in 3 hours for 3 cp, and marred"),
    ],
)
def test_a_finished_item_says_how_it_came_out(hourly, dice, taking, look, how):
    hourly.do(c.Start(who="Mira", name="bow", price=6))

    done = work(hourly, "Mira", 5, dice, taking)

    spent = how.removeprefix("Crafted ").removesuffix(", and marred")
    assert f"Mira finishes bow #1: {look}, {spent}. It is item 1." in said(done)
    assert ": 6 of 6 cp." in logged(hourly, "stint")[0].text
    assert [(item.how, item.value) for item in hourly.items().items] == [(how, 6)]


def test_a_favour_lasts_for_one_roll_and_an_injury_adds_its_slights(hourly):
    house_rules(hourly, "[bad_things]\ninjury_slight = 2")
    do(
        hourly,
        c.Start(who="Mira", name="bow", price=30),
        c.Adjust(who="Mira", favour=3, slight=1, reason="luck"),
    )

    work(hourly, "Mira", 1, "1,1,1,1", "injury")

    assert (character(hourly, "Mira").favour, character(hourly, "Mira").slight) == (0, 2)


def test_a_crafter_who_can_make_no_progress_is_stopped(hourly):
    do(hourly, c.Start(who="Mira", name="bow", price=30), c.EditCharacter(who="Mira", edu=-6))

    with pytest.raises(cw.Illegal, match="can never make progress"):
        work(hourly, "Mira", 1)


def test_a_job_whose_last_hour_is_a_failure_waits_for_its_bad_thing(hourly):
    do(hourly, c.AddSource(name="Wood"), c.Gather(who="Mira", source="Wood", hours=2))

    done = work(hourly, "Mira", 2, outcomes=["success", "complete-failure"])
    assert (len(done.prompts), character(hourly, "Mira").jobs[0].progress) == (
        1,
        "2 of 2 hours, 3 cp gathered",
    )

    done = hourly.do(c.Answer(who="Mira", answer="tools"))
    assert "Mira finishes Gathering at Wood #1, with 3 cp of materials." in said(done)
    assert purse(hourly, "Mira") == (490, 303)


def test_one_command_rolls_only_so_many_hours_for_the_whole_party(hourly):
    add_ace(hourly, 5, materials=1)
    hourly.do(c.Start(who="Mira", name="pin", price=1))
    too_many = "One command rolls at most 100,000 hours. Work it in parts.", "hours"

    assert refusal(hourly, c.Work(who="Ace", hours=100_000)) is None
    assert refusal(hourly, c.Work(who="Ace", hours=100_001)) == too_many
    assert refusal(hourly, c.Work(hours=50_001)) == too_many


def test_a_gatherer_with_damaged_tools_is_asked_only_for_coin(hourly):
    do(hourly, c.AddSource(name="Wood"), c.Gather(who="Tobin", source="Wood", hours=5))
    hourly.do(c.Adjust(who="Tobin", tools_damaged=True, reason="dropped"))

    assert waits(hourly, "Tobin") == "Tobin's tools need 10 cp of repairs. Find 10 cp more in coin."


def test_a_job_that_would_never_end_is_said_to_need_one_hours_materials(hourly):
    do(hourly, c.Start(who="Tobin", name="bow", price=30), c.EditCharacter(who="Tobin", edu=-6))

    assert "needs about 1 cp more in materials" in waits(hourly, "Tobin")


def test_ingredients_are_taken_once_at_the_first_hour(hourly):
    do(
        hourly,
        c.SetArticle(name="Bow", price=30),
        c.SetRecipe(name="Bow", ingredients=["2 x Sinew"], new={"Sinew": 1}),
        c.AddItem(who="Mira", name="Sinew", count=5),
        c.Start(who="Mira", name="Bow"),
    )

    for _ in range(2):
        work(hourly, "Mira", 2, "4,4,4,4")
        assert [item.count for item in hourly.items().items] == [3]


@pytest.mark.parametrize(("day_hours", "days"), [(4, [1] * 4 + [2] * 4 + [3]), (6, [1] * 6 + [2] * 3)])
def test_a_crafters_own_working_day_sets_the_day_of_each_hour(hourly, day_hours, days):
    add_ace(hourly, 98, materials=99)
    hourly.do(c.EditCharacter(who="Ace", day_hours=day_hours))

    for hours in 3, 6:
        work(hourly, "Ace", hours)

    assert sorted(event.day for event in logged(hourly, "roll")) == days
