from fractions import Fraction
from math import ceil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import craftwright as cw
from craftwright import commands as c
from tests.support import SMITH, state, who


def work(campaign, name="Brand", fast=0, **fields):
    return campaign.do(c.Work(who=name, choices=cw.Choices(fast=fast), **fields))


def test_materials_are_paid_first_and_the_test_comes_at_seven_tenths(workshop):
    workshop.do(c.Start(who="Brand", name="broadsword"))
    assert who(workshop, "Brand").coin == 228
    assert not work(workshop, hours=167, real=True).prompts
    assert work(workshop, real=True).prompts[0].sides == 100
    assert who(workshop, "Brand").hours_worked == 168
    done = work(workshop, fast=2, dice="35,2,9")
    item = workshop.item("broadsword").item
    assert (who(workshop, "Brand").hours_worked, item.quality, item.value, item.maker, item.day) == (
        192,
        13,
        312,
        "Brand",
        20,
    )
    assert "EML 72" in str(done.results[0].working[0])


def test_a_failed_start_keeps_nothing(workshop):
    before = state(workshop)
    for command in (
        c.Start(who="Brand", name="plate cuirass", count=2, assistants=["Brand"]),
        c.Start(who="Isolde", name="wagon 4-wheel", stars=9),
    ):
        with pytest.raises(cw.Illegal):
            workshop.do(command)
    with pytest.raises(cw.Illegal, match=r"has £1, and needs £2 for materials"):
        workshop.do(c.Start(who="Brand", name="dagger", design=cw.Design(materials="£2")))
    assert state(workshop) == before


def test_abandoning_refunds_nothing_whether_or_not_it_was_paid_for(workshop):
    workshop.do(c.Start(who="Brand", name="dagger", count=2))
    for job in ("1", "2"):
        workshop.do(c.Abandon(job=job))
    assert who(workshop, "Brand").coin == 237


def test_a_queue_is_worked_in_order_and_paid_for_in_turn(workshop):
    workshop.do(c.Adjust(who="Brand", coin="-232", reason="dice"))
    workshop.do(c.Start(who="Brand", name="dagger", count=3))
    workshop.do(c.Start(who="Brand", name="nails pack of 24", queue=True))
    assert "3d of materials. Find 1d more" in work(workshop, seed=1).waits[0]
    assert ([item.name for item in workshop.items().items], who(workshop, "Brand").coin) == (
        ["Dagger", "Dagger"],
        2,
    )
    workshop.do(c.EditJob(job="4", first=True))
    work(workshop, seed=1)
    assert who(workshop, "Brand").coin == Fraction(3, 4)


def test_a_dozen_is_paid_for_once_and_can_be_parted_to_the_farthing(workshop):
    workshop.do(c.Start(who="Isolde", name="heavy broad arrow"))
    work(workshop, "Isolde", dice="1,9,9")
    workshop.do(c.Give(who="Isolde", to="Brand", item="heavy broad arrow", count=5))
    workshop.do(c.Buy(who="Isolde", name="standard bolt", count=3))
    assert [(item.count, item.value) for item in workshop.items().items] == [
        (7, Fraction(154, 100)),
        (5, Fraction(110, 100)),
        (3, Fraction(66, 100)),
    ]
    assert who(workshop, "Isolde").coin == 100 - 3 - Fraction(3, 4)


def test_a_jobs_cost_is_rounded_up_once_however_short_the_stints(workshop):
    workshop.do(c.Hire(name="Tam", ml=50, wage="3¼d"))
    workshop.do(c.Start(who="Brand", name="pewter goblet", assistants=["Tam"]))
    while who(workshop, "Brand").jobs:
        work(workshop, hours="20 min", seed=3, fast=0)
    exact = Fraction(5, 4) + Fraction(13, 4) * who(workshop, "Brand").hours_worked / 10
    assert exact < 240 - who(workshop, "Brand").coin == Fraction(ceil(exact * 4), 4)


def test_the_odds_count_the_wages(workshop):
    workshop.do(c.Hire(name="Tam", ml=50, wage="2d"))
    found = workshop.forecast(c.Start(who="Brand", name="dagger", assistants=["Tam"]))
    assert found.mean_wages_d == pytest.approx(found.mean_hours / 5)
    assert found.mean_profit_d == pytest.approx(found.mean_value_d - 3 - found.mean_wages_d)


def test_an_empty_purse_stops_hired_work(workshop):
    workshop.do(c.Hire(name="Tam", ml=50, wage="£1"))
    workshop.do(c.Start(who="Brand", name="dagger", assistants=["Tam"]))
    assert "wages" in work(workshop).waits[0]
    assert (who(workshop, "Brand").hours_worked, who(workshop, "Brand").coin) == (9, 21)


def test_joint_work_spends_both_peoples_hours(workshop):
    workshop.do(c.OpenDowntime(days=5))
    workshop.do(
        c.Start(
            who="Isolde",
            name="longbow 4 lb",
            proxies={"timbercraft": workshop.do(c.Hire(name="Tam", ml=50, wage=0)) and "Tam"},
        )
    )
    work(workshop, "Isolde", hours=30)
    workshop.do(c.Abandon(job="1"))
    workshop.do(c.Start(who="Brand", name="broadsword", assistants=["Isolde"]))
    work(workshop)
    assert [(c.hours_worked, c.hours_left) for c in workshop.status().characters] == [(20, 30), (50, 0)]


def test_an_assistant_may_leave_before_the_test_and_takes_the_bonus(workshop):
    workshop.do(c.Start(who="Brand", name="dagger", assistants=["Isolde"], count=2))
    assert workshop.forecast("1").eml == 77
    assert "EML is now 72" in workshop.do(c.Leave(who="Isolde", job="2")).summary
    work(workshop, hours=25, dice="90,1")
    with pytest.raises(cw.Illegal, match="the rest needs them too"):
        workshop.do(c.Leave(who="Isolde", job="1"))


def test_a_trade_needs_a_workshop_of_its_kind_that_is_at_hand(workshop):
    assert "Loft is not one" in str(workshop.check(c.Start(who="Brand", name="dagger", workshop="Loft")))
    assert "workshop for Woodworking" in str(workshop.check(c.Start(who="Isolde", name="club")))
    assert workshop.check(c.Start(who="Isolde", name="bench")) is None
    workshop.do(c.Start(who="Brand", name="dagger"))
    workshop.do(c.OpenDowntime(days=5, workshops=["Loft"]))
    with pytest.raises(cw.Illegal, match="Forge, which is not at hand"):
        work(workshop)


def test_a_hired_smith_supplies_bought_heads(workshop):
    workshop.do(c.Hire(name="Tam", ml=71, wage="4d"))
    found = workshop.forecast(c.Start(who="Isolde", name="heavy broad arrow", smith="Tam"))
    assert (found.eml, found.mean_materials_d) == (74, 6)


def test_a_structure_is_designed_alone_then_built_and_settled_up(workshop):
    workshop.do(
        c.AddCharacter(name="Odo", skills={"masonry": 40, "woodworking": 50, "engineering": 40}, coin="£210")
    )
    workshop.do(c.Hire(name="Masons", ml=50, wage="¼d", count=50))
    workshop.do(c.Start(who="Odo", name="small keep", crew=["Masons"]))
    work(workshop, "Odo", hours=150, dice="1")
    assert who(workshop, "Odo").coin == 35 * 240
    assert work(workshop, "Odo", real=True).prompts[0].purpose == "test"
    assert who(workshop, "Odo").hours_worked == 150 + 720
    work(workshop, "Odo", dice="1")
    assert workshop.money(who="Odo").by_reason == {
        "materials": -46_200,
        "starting out": 50_400,
    }


def test_a_half_done_hauberk_is_entered_from_paper(workshop):
    workshop.do(c.Start(who="Brand", name="mail hauberk", worked=1500))
    work(workshop, dice="41,4,1,8")
    assert (who(workshop, "Brand").coin, who(workshop, "Brand").hours_worked) == (240, 132)


def test_repair_stops_at_the_quality_as_made_so_a_flaw_is_permanent(workshop):
    skills = {"weaponcraft": 30, "metalcraft": 50, "mineralogy": 50}
    workshop.do(c.AddCharacter(name="Odo", skills=skills, coin=9))
    workshop.do(c.Start(who="Odo", name="dagger"))
    work(workshop, "Odo", dice="90")
    workshop.do(c.Give(who="Odo", to="Brand", item="dagger"))
    workshop.do(c.Damage(who="Brand", item="dagger", points=2))
    assert "only 1 lost point" in str(workshop.check(c.Repair(who="Brand", item="dagger", field=True)))
    workshop.do(c.Repair(who="Brand", item="dagger"))
    work(workshop, dice="11,1,1,1,1,1")
    item = workshop.item("dagger").item
    assert (item.quality, item.quality_as_made, item.value) == (9, 9, Fraction(24 * 9, 11))
    assert "lost nothing" in str(workshop.check(c.Repair(who="Brand", item="dagger")))


def test_a_field_repair_tests_last(workshop):
    for command in (
        c.AddItem(who="Isolde", name="spear"),
        c.Damage(who="Isolde", item="spear"),
        c.Repair(who="Brand", item="spear", field=True),
    ):
        workshop.do(command)
    assert not work(workshop, hours=7, real=True).prompts
    work(workshop, dice="99")
    assert (who(workshop, "Brand").hours_worked, workshop.item("spear").item.lost) == (8, 0)


def test_where_the_table_uses_fate_the_job_stops_after_the_roll(workshop):
    workshop.do(c.Configure(fate=True))
    workshop.do(c.Start(who="Brand", name="dagger"))
    assert work(workshop, dice="90").prompts[0].purpose == "shift"
    workshop.do(c.Answer(who="Brand", answer="1"))
    workshop.do(c.Answer(who="Brand", answer="9,9"))
    assert who(workshop, "Brand").hours_worked == 35


ARTICLES = [
    ("dagger", {}),
    ("lock", {"complexity": 6}),
    ("ring", {"material": "bronze"}),
    ("standard arrow", {}),
    ("small mill", {}),
    ("tile", {}),
]
SKILLS = [
    *SMITH,
    "lockcraft",
    "jewelcraft",
    "fletching",
    "woodworking",
    "masonry",
    "engineering",
    "milling",
    "mathematics",
    "ceramics",
]


@settings(max_examples=25)
@given(st.sampled_from(ARTICLES), st.integers(5, 100), st.integers(0, 3), st.integers(0, 10**6))
def test_one_off_and_campaign_jobs_agree_on_the_same_dice(tmp_path_factory, article, ml, fast, seed):
    name, design, skills = article[0], cw.Design(**article[1]), dict.fromkeys(SKILLS, ml)
    campaign = cw.Campaign.new(tmp_path_factory.mktemp("c") / "c.craft", "workshop")
    campaign.do(c.AddCharacter(name="Brand", skills=skills, coin=10_000))
    campaign.do(c.Start(who="Brand", name=name, design=design, stars=3))
    work(campaign, fast=fast, seed=seed)
    alone = cw.play(
        cw.workshop_craft(name, skills, design=design, stars=3), seed=seed, choices=cw.Choices(fast=fast)
    )
    brand, item = who(campaign, "Brand"), campaign.items().items[0]
    assert (brand.hours_worked, 10_000 - brand.coin, item.value, item.quality) == (
        alone.hours,
        Fraction(ceil(alone.materials_d * 4), 4),  # A purse pays whole farthings.
        alone.value_d,
        alone.quality,
    )


def test_a_jobs_rules_stay_as_they_were_when_it_began(workshop):
    workshop.do(c.Start(who="Brand", name="dagger"))
    workshop.adopt(
        cw.File(
            "p.toml",
            b'extends = "workshop"\nmasterwork.value = [9, 9, 9, 9, 9, 9]\narticles.Dagger.hours = 1',
        )
    )
    workshop.do(c.Start(who="Brand", name="dagger"))
    work(workshop, dice="90,9,90,9")
    assert ([item.value for item in workshop.items().items], who(workshop, "Brand").hours_worked) == (
        [24, 216],
        54,
    )


def test_a_new_length_of_day_does_not_move_the_calendar(workshop):
    workshop.do(c.PassTime(days=10))
    workshop.adopt(cw.File("p.toml", b'extends = "workshop"\ncalendar.day_hours = 5'))
    workshop.do(c.OpenDowntime(days=2))
    assert (workshop.status().day, who(workshop, "Brand").hours_left) == (11, 10)


def test_the_ranking_uses_the_workshops_hours_and_coin_at_hand(workshop):
    workshop.do(c.OpenDowntime(days=5, workshops=["Loft"]))
    found = workshop.rank("Brand").articles
    assert found
    assert all(p.trade not in ("weapon", "armour") and p.hours <= 50 for p in found)


def test_a_three_week_downtime(workshop):
    for command in (
        c.Hire(name="Tam", ml=55, wage="2d"),
        c.OpenDowntime(days="3 weeks", place="Stonebridge"),
        c.Start(who="Brand", name="dagger", count=2, assistants=["Tam"], choices={"fast": 1}),
        c.Start(who="Brand", name="mail hauberk", queue=True),
        c.Start(who="Isolde", name="standard arrow", count=24, choices={"fast": 0}),
        c.Work(who="Brand", dice="35,1,2,9,95"),
        c.Work(who="Isolde", dice="12,4,5,99,10"),
        c.Sell(who="Brand", item="1", price="5s"),
        c.Use(who="Isolde", item="3", count=4),
        c.CloseDowntime(),
    ):
        workshop.do(command)
    brand, isolde = workshop.status().characters
    assert (brand.hours_worked, brand.jobs[0].progress) == (210, "131¼ of about 1,632 h")
    assert workshop.money(who="Brand").by_reason == {
        "materials": -150,
        "wages": -16,
        "sales": 60,
        "starting out": 240,
    }
    assert (isolde.coin, isolde.hours_worked, workshop.status().day) == (96, 40, 22)
    assert [(i.name, i.count, i.quality) for i in workshop.items().items] == [
        ("Dagger", 1, 11),
        ("Standard Arrow", 8, 11),
        ("Standard Arrow", 12, 10),
    ]
    assert workshop.verify().commands == 15
