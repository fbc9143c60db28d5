"""Artisans' promises, the ranking, and items stored by the first release."""

import pytest

import craftwright as cw
from craftwright import commands as c
from craftwright.campaign.goods.stacks import pick
from craftwright.rulesets.workshop.campaign.artisans import WorkshopCommission
from craftwright.rulesets.workshop.campaign.bench import BENCH
from tests.support import SMITH, do
from tests.workshop.campaign.steps import add_crafter, why_not


@pytest.fixture
def town(workshop):
    workshop.do(c.AddArtisan(name="Osric", skills=SMITH | {"herblore": 64, "woodworking": 70}, stars=5))
    return workshop


def order(name, **fields):
    return c.Commission(who="Brand", name=name, by="Osric", **fields)


def standing(**choices):
    return WorkshopCommission(who="Brand", name="dagger", by="Osric", choices=choices).standing_choices()[
        "fast"
    ]


def test_an_artisan_promises_the_mean_hours_rounded_up_to_at_least_one(town):
    with town.view() as view:
        (osric,) = view.all(view.bench.kinds["artisan"])
        names = "dagger", "fire pot", "mild potion", "fence"
        jobs = [BENCH.artisan_job(view, osric, name, None) for name in names]
    assert [BENCH.promised_hours(job, {"fast": 0}) for job in jobs[:3]] == [37, 10, 1]
    assert BENCH.promised_hours(jobs[0], {"fast": 1}) == 33
    assert [(job.plan.hands.stars, job.plan.article.batch) for job in jobs] == [(5, 1), *[(None, 1)] * 3]


def test_an_artisan_spends_diamonds_on_quality_or_as_told_or_for_a_goal(town):
    assert [standing(), standing(fast=2), standing(quality="+1"), standing(quality="+1", fast="best")] == [
        0,
        2,
        "best",
        "best",
    ]
    assert "cannot also aim for a goal." in why_not(
        town, order("dagger", choices={"fast": 0, "quality": "+1"})
    )


def test_several_doses_are_one_job_for_an_artisan_but_several_daggers_are_not(town):
    assert "“all” is for mending." in why_not(town, order("mild potion", count="all"))
    assert town.check(order("dagger", count=2)) is not None
    do(town, c.AddItem(who="Brand", name="mild herb", count=3), order("mild potion", count=3))
    assert [(item.name, item.count) for item in town.items().items] == [("Mild potion", 3)]


def test_an_artisan_mends_only_what_they_have_a_chance_of_restoring(town):
    do(town, c.AddItem(who="Brand", name="spade"), c.Damage(who="Brand", item="spade"))
    mend = c.Commission(who="Brand", mend="spade", by="Osric")
    town.do(c.EditArtisan(artisan="Osric", skills={"metalcraft": 19}))  # That reaches SV 4 at best.
    assert "is beyond Osric." in why_not(town, mend)
    town.do(
        c.EditArtisan(artisan="Osric", skills={"metalcraft": 20}, stars=2)
    )  # 4 rolls in 100, then 2 in 10.
    assert "is beyond Osric." in why_not(town, mend)
    do(town, c.EditArtisan(artisan="Osric", stars=3), mend, c.PassTime(days=60))
    assert town.item("spade").item.lost == 0


def test_a_ranking_needs_a_workshop_or_the_stars_of_one(workshop):
    add_crafter(workshop, "Odo", lockcraft=70, hideworking=70)
    workshop.do(c.OpenDowntime(days=30, no_workshops=True))
    with pytest.raises(cw.Illegal, match="No workshop is at hand"):
        workshop.rank("Odo")
    with pytest.raises(cw.Refusal, match="stars"):
        workshop.rank("Odo", stars=6)
    assert len(workshop.rank("Odo", stars=3, top=2).card.tables[0].rows) == 2


def test_advice_knows_how_many_hours_the_downtime_leaves_for_the_job(workshop):
    do(workshop, c.OpenDowntime(days=3), c.Start(who="Brand", name="dagger"))
    workshop.do(c.Work(who="Brand", dice="11", real=True))
    is_late = {option.answer: "too long" in str(option) for option in workshop.advise("1").options}
    assert is_late == {
        "0": True,
        "1": True,
        "2": False,
        "3": False,
    }  # 28 h fit into the 30, and 31½ h do not.


@pytest.mark.parametrize(
    ("trade", "words", "expected"),
    [
        ("weapon", "+2 impact", (2, None, True)),
        ("weapon", "−300 impact", (-300, None, True)),
        ("bow", "+30 ft range", (1, None, True)),
        ("lock", "Complexity 6", (0, 6, False)),
        ("weapon", "", (0, None, False)),
        ("metalwork", "+1 impact", (0, None, False)),
        ("unheard of", "+1 impact", (0, None, False)),
    ],
)
def test_an_old_items_modifier_is_read_from_its_words(workshop, trade, words, expected):
    old = {"modifier": words, "article": {"trade": trade}}
    new = BENCH.upgrade("item", old, str, [workshop.rules])
    assert (new["modifier"], new.get("complexity"), "measure" in new) == expected


@pytest.mark.parametrize(("lost", "hours"), [(1, 26), (3, 125)])
def test_an_artisans_mending_allows_for_the_points_that_one_repair_may_leave(town, lost, hours):
    # An attempt takes 24.72 h a point on average. It restores 0, 1, 2 or 3 with chances of about 4%, 52%,
    # 41% and 2%. So one point takes 25.9 h, two take 65.8 h and three take 124.5 h.
    do(town, c.AddItem(who="Brand", name="broadsword"), c.Damage(who="Brand", item="broadsword", points=lost))
    with town.view() as view:
        (osric,) = view.all(view.bench.kinds["artisan"])
        command = WorkshopCommission(who="Brand", mend="broadsword", by="Osric")
        assert command.mending(view, osric, pick(view, "broadsword", None, 1)) == (hours, {"lost": 0})


def test_a_ranking_counts_what_the_market_pays(workshop):
    workshop.do(c.OpenDowntime(days=1))
    workshop.do(c.SetMarket(pays="50%", takes=99))
    assert any(
        note.startswith("Value and profit count the market") for note in workshop.rank("Brand").card.notes
    )


def test_only_an_item_whose_making_would_earn_too_much_is_implausible(workshop):
    names = "silk purse", "dagger", "Pebble", "mild herb"
    do(workshop, *(c.AddItem(who="Brand", name=name) for name in names))
    with workshop.view() as view:
        found = [BENCH.is_implausible(view, item) for item in view.all(view.bench.kinds["item"])]
    assert found == [True, False, False, False]
