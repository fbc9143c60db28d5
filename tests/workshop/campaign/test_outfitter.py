"""The ways to get each want that the workshop rules offer to the party's plan."""

from contextlib import contextmanager

import pytest

import craftwright as cw
from craftwright import commands as c
from craftwright.campaign.state.records import Want
from craftwright.rulesets.workshop.options import WorkshopChoices
from tests.support import do
from tests.workshop.campaign.steps import add_builder, add_crafter, work

DAGGER, FINE_DAGGER = Want(name="Dagger"), Want(name="Dagger", quality="+1")
# At EML 72, six rolls of the hundred are critical failures, which add half to a dagger's 35 h.
MEAN_HOURS = 35 * 1.03


@contextmanager
def asking(campaign):
    with campaign.view() as view:
        yield view, view.bench.outfitter


def manners(campaign, *wants, name="Brand", helpers=(), fast=None):
    with asking(campaign) as (view, outfitter):
        helping = [view.worker(helper, "who") for helper in helpers]
        return outfitter.manners(view, view.character(name), wants, WorkshopChoices(fast=fast), helping)


def terms(offers):
    return [offer and offer.terms for offer in offers]


def under_way(campaign, want=DAGGER, name="Brand"):
    with asking(campaign) as (view, outfitter):
        return outfitter.under_way(view, view.jobs()[0], want, view.character(name).id).value()


def test_a_want_takes_its_listed_name_and_batch(workshop):
    with asking(workshop) as (view, outfitter):
        assert outfitter.resolved(view, Want(name="standard arrow", price=9)).count == 12
        assert outfitter.resolved(view, Want(name="dagger", quality="12")).name == "Dagger"
        assert outfitter.resolved(view, Want(name="brick", quality="+1")).name == "Brick"
        assert outfitter.resolved(view, mule := Want(name="Mule", price=0)) == mule
        for want, cause in [
            (Want(name="dagger", mint=True), "never Mint"),
            (Want(name="brick", quality="12"), "The base quality of Brick is unknown"),
            (Want(name="Mule"), "give its price"),
        ]:
            with pytest.raises(cw.Refusal, match=cause):
                outfitter.resolved(view, want)


def test_the_qualities_on_offer_stop_at_what_the_article_can_gain(workshop):
    with asking(workshop) as (view, outfitter):
        assert outfitter.qualities(view, "standard arrow")["quality +1"] == "+1 or better"
        for name in ("Mule", "mild herb", "ale", "stick", "fence"):
            assert outfitter.qualities(view, name) == {}
        assert {name: list(outfitter.qualities(view, name)) for name in ("knife", "dagger", "spade")} == {
            "knife": ["quality +1"],
            "dagger": ["quality +1", "quality +2"],
            "spade": ["quality +1", "quality +2", "quality +3"],
        }
        assert [len(outfitter.qualities(view, name)) for name in ("wine", "lock")] == [5, 5]


def test_buying_gives_the_listed_quality_at_the_listed_or_given_price(workshop):
    with asking(workshop) as (view, outfitter):
        assert [outfitter.price(view, Want(name="Dagger", price=price)) for price in (None, 0, 9)] == [
            24,
            0,
            9,
        ]
        met = {None: True, "11": True, "12": False, "+0": True, "+1": False}
        assert {q: outfitter.is_met_by_buying(view, Want(name="Dagger", quality=q)) for q in met} == met
        assert not outfitter.is_met_by_buying(view, Want(name="Mule", price=9, quality="1"))


def test_an_item_fills_a_want_by_its_quality_after_damage(workshop):
    workshop.do(c.Start(who="Brand", name="dagger"))
    work(workshop, dice="11,1,1,1")
    workshop.do(c.Damage(who="Brand", item="dagger"))
    with asking(workshop) as (view, outfitter):
        (item,) = view.all(view.bench.kinds["item"])
        filled = {None: True, "12": True, "13": False, "+1": True, "+2": False}
        assert {q: outfitter.fills(view, item, Want(name="Dagger", quality=q)) for q in filled} == filled
        assert not outfitter.fills(view, item.model_copy(update={"grade": "flawed"}), DAGGER)


def test_a_job_could_fill_a_want_that_is_no_larger_and_no_dearer(workshop):
    do(workshop, c.Start(who="Brand", name="dagger"), c.Start(who="Brand", name="fire pot", count=2))
    with asking(workshop) as (view, outfitter):
        dagger, pots = view.jobs()
        wants = (
            DAGGER,
            Want(name="Dagger", price=24),
            Want(name="Dagger", price=25),
            Want(name="Dagger", count=2),
        )
        assert [outfitter.could_fill(view, dagger, want) for want in wants] == [True, True, False, False]
        assert outfitter.could_fill(view, pots, Want(name="Fire pot", count=2, price=99))
        assert outfitter.spent(view, pots) == 24


def test_a_crafter_offers_only_what_they_have_the_skill_figures_and_workshop_for(workshop):
    workshop.do(c.EditCharacter(who="Brand", skills={"woodworking": 50, "drawing": 50}))
    names = "Dagger", "Fire pot", "Fence", "Club", "Ale", "Drawing"
    (alone,) = manners(workshop, *(Want(name=name) for name in names), Want(name="Mule", price=9))
    assert terms(alone.calmer) == ["at Forge", "", "", None, None, None, None]
    assert (alone.offers[0].terms, alone.offers[2].terms) == ("at Forge, diamonds on speed", "")
    assert alone.offers[0].fields == {"choices": {"fast": 3}, "workshop": "workshop:1"}
    assert alone.calmer[1].fields == {"choices": {"fast": 0}, "count": 1}


def test_diamonds_go_on_quality_where_it_is_wanted_unless_the_plan_says_otherwise(workshop):
    for fast, expected in ((None, [3, 0]), (1, [1, 1]), (0, [0, 0])):
        (alone,) = manners(workshop, DAGGER, FINE_DAGGER, fast=fast)
        assert [offer.fields["choices"]["fast"] for offer in alone.offers] == expected


def test_a_rented_workshop_is_offered_only_for_quality_and_beside_the_free_one(workshop):
    for name, stars, rent in (("Hall", 5, 10), ("Shed", 1, 0), ("Palace", 5, 20)):
        workshop.do(c.AddWorkshop(name=name, stars=stars, kinds=["weaponcraft"], rent=rent))
    assert [terms(manner.calmer) for manner in manners(workshop, DAGGER)] == [["at Forge"]]
    lavish, thrifty = manners(workshop, DAGGER, FINE_DAGGER)
    assert (terms(lavish.calmer), terms(thrifty.calmer)) == (["at Forge", "at Hall"], ["at Forge"] * 2)
    prospect = lavish.calmer[1].forecast.value()
    # 14 rolls give four diamonds, 58 give three, 22 give two and 6 give one. Each misses half the time.
    assert prospect.fills == pytest.approx(1 - 0.14 / 16 - 0.58 / 8 - 0.22 / 4 - 0.06 / 2)
    assert prospect.cost == pytest.approx(3 + MEAN_HOURS)


def test_one_qualified_person_is_offered_as_an_assistant_at_their_wage(workshop):
    for name, ml, count in (("Tam", 36, 1), ("Wat", 35, 1), ("Twins", 60, 2)):
        workshop.do(c.Hire(name=name, ml=ml, wage=20, count=count))
    alone, helped = manners(workshop, DAGGER, Want(name="Ale"), helpers=["Tam", "Wat", "Twins"])
    assert (alone.helper, helped.helper, terms(helped.calmer)) == (
        None,
        "hireling:1",
        ["at Forge, with Tam", None],
    )
    assert helped.calmer[0].fields["assistants"] == ["hireling:1"]
    assert helped.calmer[0].forecast.value().cost == pytest.approx(3 + 2 * 35 * 1.025)  # At EML 75.
    assert helped.calmer[0].forecast.key != alone.calmer[0].forecast.key


def test_flawed_work_fills_no_want_but_still_ends_the_job(workshop):
    add_crafter(workshop, "Odo", metalcraft=30)
    workshop.do(c.Start(who="Odo", name="spade"))
    assert under_way(workshop, Want(name="Spade"), "Odo").fills == pytest.approx(0.3)
    assert under_way(workshop, None, "Odo").fills == pytest.approx(1)
    assert under_way(workshop, Want(name="Spade", quality="+1"), "Odo") is None


def test_a_job_under_way_counts_only_the_hours_and_cost_to_come(workshop):
    do(
        workshop,
        c.EditWorkshop(workshop="Forge", rent=10),
        c.Start(who="Brand", name="dagger", choices={"fast": 0}),
    )
    work(workshop, hours=10.1)  # That pays 10¼d in rent.
    left = under_way(workshop)
    assert (left.hours.mean, left.cost) == pytest.approx((MEAN_HOURS - 10.1, MEAN_HOURS - 10.25))
    workshop.do(c.OpenDowntime(days=9, no_workshops=True))
    assert under_way(workshop) is None
    assert under_way(workshop, None).hours.mean == pytest.approx(left.hours.mean)


def test_a_designer_is_booked_for_the_design_alone(workshop):
    add_builder(workshop)
    add_builder(workshop, "Ada")
    workshop.do(c.Start(who="Odo", name="small mill", designer="Ada"))
    assert (
        under_way(workshop, None, "Ada").hours.mean <= 15 < 1000 < under_way(workshop, None, "Odo").hours.mean
    )


def test_an_artisan_hurries_unless_quality_is_wanted(workshop):
    workshop.do(c.AddArtisan(name="Osric", skills={"weaponcraft": 72, "metalcraft": 61, "mineralogy": 48}))
    with asking(workshop) as (view, outfitter):
        (osric,) = view.all(view.bench.kinds["artisan"])
        plain, fine = (outfitter.commissioned(view, osric, want) for want in (DAGGER, FINE_DAGGER))
        ordered = outfitter.on_order(
            view.bench.artisan_job(view, osric, "dagger", None), {"fast": 0}, FINE_DAGGER
        )
    assert (plain.fields, fine.fields) == ({"choices": {"fast": 3}}, {"choices": {"fast": 0}})
    chance = 1 - 0.14 * 0.7**4 - 0.58 * 0.7**3 - 0.22 * 0.7**2 - 0.06 * 0.7
    promise = fine.forecast.value()
    assert (promise.hours.mean, promise.fills, ordered.fills) == pytest.approx((37, chance, chance))
