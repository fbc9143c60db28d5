"""What the hourly rules tell the party's plan, and the status, about wants and jobs under way."""

import pytest

import craftwright as cw
from craftwright import commands as c
from craftwright.campaign.state.records import Want
from craftwright.rulesets.hourly.campaign.outfitter import HourlyOutfitter
from craftwright.rulesets.hourly.options import HourlyChoices
from tests.hourly.at_the_table import DEAR_MATERIALS, TOWN, WILDS, add_ace, house_rules, work
from tests.support import character, do

OUTFITTER = HourlyOutfitter()
BOW, MINT_BOW = Want(name="bow", price=20), Want(name="bow", price=20, mint=True)


def manners(campaign, want=BOW, name="Mira", **choices):
    with campaign.view() as view:
        return OUTFITTER.manners(view, view.character(name), [want], HourlyChoices(**choices), [])


def under_way(campaign, number, want=None):
    with campaign.view() as view:
        return OUTFITTER.under_way(view, view.job(str(number)), want, "").value()


def test_a_want_needs_a_price_and_has_no_quality_but_mint(hourly):
    with hourly.view() as view:
        with pytest.raises(cw.Illegal, match=r"bow has no quality. Ask for \(mint\) instead."):
            OUTFITTER.resolved(view, Want(name="bow", price=20, quality="+1"))
        with pytest.raises(cw.Illegal, match=r"bow has no price. Give it like bow=60."):
            OUTFITTER.resolved(view, Want(name="bow"))
    hourly.do(c.SetArticle(name="Bow", price=45))

    with hourly.view() as view:
        assert OUTFITTER.resolved(view, Want(name="bow")).name == "Bow"
        assert [OUTFITTER.price(view, want) for want in (Want(name="bow"), BOW)] == [45, 20]
        assert [OUTFITTER.is_met_by_buying(view, want) for want in (BOW, MINT_BOW)] == [True, False]


@pytest.mark.parametrize(
    ("place", "funds", "stock"), [(TOWN, ("coin", 1), 900), (WILDS, ("materials", 3), 0)]
)
def test_work_is_funded_by_coin_in_a_town_and_by_materials_in_the_wilds(hourly, place, funds, stock):
    house_rules(hourly, DEAR_MATERIALS)
    hourly.do(place)

    with hourly.view() as view:
        mira = view.character("Mira")
        assert (OUTFITTER.funds(view), OUTFITTER.stock(view, mira)) == (funds, stock)
        assert view.bench.means(view, mira) == 500 + 900


@pytest.mark.parametrize(
    ("place", "taking", "want", "expected"),
    [
        (TOWN, "", BOW, [("injury", 300), ("tools", 0)]),
        (TOWN, "best", BOW, [("injury", 300), ("tools", 0)]),
        (WILDS, "", BOW, [("injury", 0)]),
        (TOWN, "mar,noise", BOW, [("mar, then noise", 300)]),
        (TOWN, "mar,noise", MINT_BOW, [("noise", 300)]),
        (TOWN, "mar", MINT_BOW, [("injury", 300)]),
    ],
)
def test_a_crafter_is_offered_the_bad_things_that_suit_the_place_and_the_want(
    hourly, place, taking, want, expected
):
    hourly.do(place)

    found = manners(hourly, want, bad_thing=taking)

    assert [(each.offers[0].terms, each.stock) for each in found] == [
        (f"Bad Things: {things}", stock) for things, stock in expected
    ]
    assert all("buy" not in each.offers[0].fields for each in found)


def test_outside_a_downtime_a_planned_job_buys_its_materials(hourly):
    assert manners(hourly)[0].offers[0].fields == {"choices": {"bad_thing": ["injury"]}, "buy": True}


@pytest.mark.parametrize(("favour", "slight", "sign"), [(2, 1, -1), (1, 2, 1)])
def test_a_favour_or_slight_counts_only_for_the_crafters_very_next_job(hourly, favour, slight, sign):
    assert manners(hourly)[0].offers[0].opening is None
    hourly.do(c.Adjust(who="Mira", favour=favour, slight=slight, reason="so it goes"))
    (offer,) = manners(hourly)[0].offers
    usual, opening = offer.forecast.value().hours.mean, offer.opening.value().hours.mean
    assert sign * (opening - usual) > 0.1

    for name in "bow", "staff":
        hourly.do(c.Start(who="Mira", name=name, price=20, choices={"bad_thing": "injury"}))

    assert manners(hourly)[0].offers[0].opening is None
    assert [under_way(hourly, job).hours.mean for job in (1, 2)] == pytest.approx([opening, usual])
    assert [job.mean_hours_left for job in hourly.status().characters[0].jobs] == pytest.approx(
        [opening, usual], abs=0.01
    )


def test_a_job_under_way_costs_its_debts_and_only_the_first_pays_for_the_tools(hourly):
    house_rules(hourly, DEAR_MATERIALS)
    add_ace(hourly, 20, coin=500, materials=99)
    do(hourly, c.Start(who="Ace", name="staff", price=20), c.EditJob(job="staff", owed=1))
    work(hourly, "Ace", 1, job="bow")
    do(hourly, c.EditJob(job="bow", owed=2), c.Adjust(who="Ace", tools_damaged=True, reason="dropped"))

    # An hour's materials cost 6. The bow has 3 hours left, and the staff 4.
    assert [under_way(hourly, job).cost for job in (1, 2)] == pytest.approx([18 + 6 + 10, 24 + 3])
    assert [job.mean_cost_left for job in hourly.status().characters[2].jobs] == pytest.approx(
        [18 + 6, 24 + 3]
    )


def test_what_a_job_has_cost_leaves_out_what_is_still_owed(hourly):
    house_rules(hourly, DEAR_MATERIALS)
    do(
        hourly,
        c.Adjust(who="Tobin", materials="+4", reason="gift"),
        c.Start(who="Tobin", name="bow", price=20),
    )
    work(hourly, "Tobin", 2, "4,4,1,1,2,2,2", "waste")

    with hourly.view() as view:
        assert OUTFITTER.spent(view, view.job("bow")) == 12


def test_a_job_under_way_may_fail_to_be_mint_only_if_mint_is_wanted(hourly):
    hourly.do(c.Start(who="Mira", name="bow", price=20))

    assert [under_way(hourly, 1, want).fills == 1 for want in (None, BOW, MINT_BOW)] == [True, True, False]


@pytest.mark.parametrize(
    ("condition", "fills"), [("mint", [True, True]), ("intact", [True, False]), ("dented", [False, False])]
)
def test_only_a_whole_item_fills_a_want(hourly, condition, fills):
    hourly.do(c.AddItem(who="Mira", name="bow", value=20, conditions=[condition]))

    with hourly.view() as view:
        assert [OUTFITTER.fills(view, view.maybe("item:1"), want) for want in (BOW, MINT_BOW)] == fills


@pytest.mark.parametrize(
    ("start", "could"),
    [
        ({"price": 20}, [True, True]),
        ({"price": 21}, [True, True]),
        ({"price": 19}, [False, False]),
        ({"price": 20, "take_mint": False}, [True, False]),
        ({"price": 20, "worked": 1, "marred": True}, [True, False]),
    ],
)
def test_a_job_could_fill_a_want_if_it_is_worth_enough_and_can_be_good_enough(hourly, start, could):
    hourly.do(c.Start(who="Mira", name="bow", **start))

    with hourly.view() as view:
        assert [OUTFITTER.could_fill(view, view.job("bow"), want) for want in (BOW, MINT_BOW)] == could


def test_a_gathering_fills_no_want_and_is_measured_in_hours(hourly):
    do(
        hourly,
        c.AddSource(name="Wood"),
        c.Gather(who="Mira", source="Wood", hours=40),
        c.Start(who="Tobin", name="bow", price=30),
    )
    work(hourly, "Mira", 1, "6,6")

    with hourly.view() as view:
        bench, jobs = view.bench, (view.job("1"), view.job("2"))
        assert not OUTFITTER.could_fill(view, jobs[0], BOW)
        assert [bench.yields(job) for job in jobs] == [True, False]
        assert (bench.job_size(view, jobs[0]).hours, bench.job_size(view, jobs[1]).price) == (40, 30)
    assert character(hourly, "Mira").jobs[0].fraction == 1 / 40


@pytest.mark.parametrize(("coin", "is_short"), [(15, False), (14, True)])
def test_a_forecast_counts_coin_and_stock_less_debts(hourly, coin, is_short):
    house_rules(hourly, DEAR_MATERIALS)
    add_ace(hourly, 20, coin=coin, materials=4)
    hourly.do(c.EditJob(job="bow", owed=1))

    # Four hours cost 24, and 3 of spare materials are worth 9.
    said = hourly.forecast("bow").model_dump_json()
    assert (f"Ace has {coin + 9} cp in coin and materials" in said) == is_short
