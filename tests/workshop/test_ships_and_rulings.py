"""Shifts, flaws, ships, a crew's wages and a separate designer."""

from fractions import Fraction
from math import ceil

import pytest

import craftwright as cw
from craftwright import commands as c
from tests.support import data, refused, who

OLD = b'extends = "workshop"\ntest.past_critical = 1\nladder.flaw_lowers_value = false'
ARROW = '"heavy broad arrow" --skill fletching=38,woodworking=50 --stars 3 --bought-heads 71 --dice 77,2'


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("spade --skill metalcraft=45 --stars 3 --shift 2 --fast 1 --dice 35", {"sv": 5, "hours": 13.5}),
        (ARROW, {"quality_change": -2, "value_d": 2.112}),
        (
            "cog --skill shipwright=80 --crew 20@40 --dice 11",
            {"eml": 75, "hours": 1188, "materials_d": 16320},
        ),
        (
            "cog --skill shipwright=80 --crew 20@50 --option foreign --dice 11",
            {"eml": 40, "sv": 4, "hours": 1716, "materials_d": 19584},
        ),
    ],
)
def test_worked_examples(line, expected):
    result = data(f"workshop craft {line}")
    assert {key: result[key] for key in expected} == pytest.approx(expected)


def test_a_pack_restores_the_older_rulings(tmp_path):
    (tmp_path / "old.toml").write_bytes(OLD)
    assert data(f"workshop craft {ARROW} --pack old.toml")["value_d"] == pytest.approx(2.64)
    spade = "spade --skill metalcraft=45 --stars 3 --shift 2 --fast 3 --dice 35"
    assert data(f"workshop craft {spade} --pack old.toml")["sv"] == 7


def test_the_odds_value_each_depth_of_a_rolled_flaw():
    def mean_value(job):
        if job.need is None:
            return job.result.value
        faces = range(1, job.need.sides + 1)
        return sum(mean_value(job.advance([face])) for face in faces) / len(faces)

    skills, design = {"fletching": 15, "woodworking": 50}, cw.Design(options={"bought-heads": 50})
    job = cw.workshop_craft("heavy broad arrow", skills, stars=3, design=design)
    assert cw.forecast(job).mean_value_d == pytest.approx(float(mean_value(job)))


def test_a_ships_cost_pays_its_crew(workshop):
    workshop.do(c.AddCharacter(name="Orm", skills={"shipwright": 80}, coin="£3"))
    workshop.do(c.Hire(name="Wrights", ml=40, wage="3d", count=20))
    start = c.Start(who="Orm", name="ship's boat", crew=["Wrights"])
    assert workshop.forecast(start).mean_wages_d == 0
    workshop.do(start)
    workshop.do(c.Work(who="Orm", dice="11"))
    assert who(workshop, "Orm").coin == 0
    assert [item.name for item in workshop.items("Orm").items] == ["Ship's boat"]


def test_a_designer_is_tested_and_works_only_on_the_design(workshop):
    workshop.do(c.AddCharacter(name="Una", skills={"woodworking": 60}, coin="£20"))
    workshop.do(c.AddCharacter(name="Vit", skills={"engineering": 40}))
    with pytest.raises(cw.Refusal, match="Engineering"):
        workshop.do(c.Start(who="Una", name="large cottage"))
    workshop.do(c.OpenDowntime(days=900))
    workshop.do(c.Start(who="Una", name="large cottage", designer="Vit"))
    workshop.do(c.Work(who="Una", dice="11,11"))
    assert who(workshop, "Vit").hours_worked == Fraction(40)
    assert workshop.items("Una").items


def cottage(campaign, days, designer="Vit"):
    campaign.do(c.AddCharacter(name="Una", skills={"woodworking": 60}, coin="£20"))
    campaign.do(c.AddCharacter(name="Vit", skills={"engineering": 40}))
    campaign.do(c.Hire(name="Clerk", ml=40, wage="5d"))
    if days:
        campaign.do(c.OpenDowntime(days=days))
    campaign.do(c.Start(who="Una", name="large cottage", designer=designer))


@pytest.mark.parametrize("days", [0, 900])
def test_a_builder_waits_for_the_design_and_spends_no_hours_on_it(workshop, days):
    cottage(workshop, days)
    done = workshop.do(c.Work(who="Una", dice="11,11")).finished[0]
    assert who(workshop, "Una").hours_worked == done.hours - 40
    assert done.item.day == ceil(done.hours / 10)


def test_building_begins_after_the_design_and_the_designer_is_then_free(workshop):
    cottage(workshop, days=10)
    workshop.do(c.Work(who="Una", dice="11"))
    assert [(who(workshop, n).hours_worked, who(workshop, n).hours_left) for n in ("Una", "Vit")] == [
        (60, 40),
        (40, 60),
    ]
    workshop.do(c.CloseDowntime())
    assert "Worked 60 h" in str(workshop.report().card.tables)
    workshop.do(c.OpenDowntime(days=10))
    assert (who(workshop, "Una").jobs[0].helpers, who(workshop, "Vit").hours_booked) == ({}, 0)
    workshop.verify()


def test_a_designers_own_work_waits_only_for_the_design(workshop):
    cottage(workshop, days=10)
    workshop.do(c.EditCharacter(who="Vit", skills={"brewing": 60}))
    workshop.do(c.Adjust(who="Vit", coin=99, reason="savings"))
    assert workshop.outfit("ale (make only)").p_ready == pytest.approx(1)
    assert workshop.do(c.Start(who="Vit", name="wine", choices={"fast": 0})).warnings == []
    wine = who(workshop, "Vit").jobs[0]
    assert (wine.p_done, wine.finish_day) == (pytest.approx(1), 7)


def test_outside_a_downtime_the_building_is_dated_after_its_design(workshop):
    cottage(workshop, days=0)
    workshop.do(c.Adjust(who="Vit", hours=300, reason="travel"))
    done = workshop.do(c.Work(who="Una", dice="11,11")).finished[0]
    assert done.item.day == ceil((300 + done.hours) / 10)


def test_a_ship_is_planked_one_way_and_its_crew_needs_its_skill():
    assert "cannot both" in refused(
        "workshop odds cog --skill shipwright=80 --crew 20@40 --option foreign,border"
    )
    assert "20@40" in refused("workshop odds cog --skill shipwright=80 --crew 20")


def test_a_hired_designers_wage_is_in_the_odds_and_is_paid(workshop):
    cottage(workshop, days=900, designer="Clerk")
    assert workshop.forecast("large cottage").mean_wages_d == pytest.approx(20)
    assert who(workshop, "Una").jobs[0].mean_cost_left > 20
    done = workshop.do(c.Work(who="Una", dice="11,11"))
    assert "Wages: 1s" in " ".join(done.lines)
    assert f"Worked {int(done.finished[0].hours) - 40:,} h" in str(workshop.report().card.tables)
