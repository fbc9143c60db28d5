"""Shifts, flaws, ships, a crew's wages and a separate designer."""

from fractions import Fraction

import pytest

import craftwright as cw
from craftwright import commands as c
from tests.support import data, who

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
