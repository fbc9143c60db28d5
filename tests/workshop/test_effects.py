"""Potions, pots, herbs in brewing, and trades of the same kind in a pack."""

from collections import Counter
from fractions import Fraction

import pytest

import craftwright as cw
from craftwright import commands as c
from tests.support import data, ok, refused, straight_and_resumed

POT = '"fire pot" --skill mineralogy=45'


def pack_with(text):
    return cw.open_pack(cw.File("p.toml", f'extends = "workshop"\n{text}'.encode()))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            "wine --skill brewing=72 --stars 3 --fast 0 --dice 11,1,2,9,2,3,4,5",
            {"sv": 7, "hours": 30, "materials_d": 18, "value_d": 30, "keeps_days": 90},
        ),
        (
            "ale --skill brewing=15 --stars 2 --dice 99",
            {"sv": 0, "hours": 20, "materials_d": 2, "value_d": 0},
        ),
        (
            '"mild potion" --skill herblore=64 --dice 41,4',
            {"sv": 6, "count": 3, "effect": 6, "keeps_days": 10, "materials_d": 3, "value_d": 48},
        ),
        (
            '"strong potion" --skill herblore=75 --dice 35,2',
            {"sv": 8, "count": 3, "effect": 16, "keeps_days": 9, "materials_d": 9, "value_d": 144},
        ),
        (
            f"{POT} --count 2 --dice 70",
            {"sv": 2, "count": 2, "effect": 2, "may_be_dud": True, "hours": 10, "materials_d": 24},
        ),
        (
            '"great potion" --skill herblore=90 --count 2 --dice 11,6',
            {"count": 2, "effect": 36, "diamonds": 0, "materials_d": 60, "may_be_dud": False},
        ),
        (
            '"mild potion" --skill herblore=15 --dice 99',
            {"count": 0, "effect": None, "keeps_days": None, "materials_d": 1, "value_d": 0},
        ),
        (
            '"quicklime pot" --skill mineralogy=45 --dice 71',
            {"count": 1, "effect": 3, "may_be_dud": False, "materials_d": 24, "value_d": None},
        ),
        (
            "ale --skill brewing=40,herblore=70 --stars 2 --option great-herb --fast 0 --dice 49,1,1",
            {"eml": 50, "sv": 6, "materials_d": 32},
        ),
        (
            "ale --skill brewing=30 --stars 2 --option strong-herb=30 --dice 11,1,1",
            {"eml": 20, "sv": 4, "materials_d": 5},
        ),
    ],
)
def test_worked_examples(line, expected):
    result = data(f"workshop craft {line}")
    assert {name: result[name] for name in expected} == expected


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('craft "mild potion" --skill herblore=64 --count 4', "at most 3"),
        (f"craft {POT} --count 10001", "at most 10,000"),
        ("craft club --skill woodworking=50 --stars 2 --count 2", "Leave the count out"),
        ("craft ale --skill brewing=50 --stars 2 --option mild-herb", "lacks Herblore"),
        ("craft ale --skill brewing=50 --stars 2 --option mild-herb=50,great-herb=50", "cannot both"),
        (f"repair {POT} --stars 2", "no quality"),
        (f"odds {POT} --min-quality +1", "no quality"),
    ],
)
def test_what_cannot_be_done_is_refused(line, message):
    assert message in " ".join(refused(f"workshop {line}").split())


@pytest.mark.parametrize(("name", "ml"), [("strong potion", 24), ("fire pot", 58), ("fire pot", 12)])
def test_the_odds_are_those_of_playing_every_roll(name, ml):
    job = cw.workshop_craft(name, {"herblore": ml, "mineralogy": ml})
    keeping = ",1" if "potion" in name else ""
    results = []
    for roll in range(1, 101):
        has_more = job.advance([roll]).need is not None
        results.append(cw.play(job, dice=f"{roll}{keeping * has_more}"))
    effects, odds = Counter(result.effect for result in results), cw.forecast(job)
    assert odds.p_nothing == pytest.approx(effects.pop(None, 0) / 100)
    assert odds.p_effect == pytest.approx({effect: n / 100 for effect, n in effects.items()})
    assert odds.p_may_be_dud == pytest.approx(sum(result.may_be_dud for result in results) / 100)
    if "pot" in name.split():
        full = sum(face <= result.effect for result in results for face in range(1, 11))
        assert odds.p_full_effect == pytest.approx(full / 1000)


def test_a_saved_batch_resumes_at_the_same_size_and_cost():
    job = cw.workshop_craft("strong potion", {"herblore": 88}, count=3)
    straight, resumed = straight_and_resumed(job, 1)
    assert resumed.result == straight.result
    assert (resumed.result.materials, resumed.result.value) == (9, 144)


def test_a_batch_needs_an_ingredient_for_each_dose():
    plan = cw.workshop_craft("mild potion", {"herblore": 64}).plan
    assert [str(each) for each in plan.recipe.ingredients] == ["3 × Mild herb"]


def test_a_short_time_is_in_minutes():
    for command in ("craft", "odds"):
        printed = ok(f'workshop {command} "mild potion" --skill herblore=64')
        assert "10 minutes" in printed
        assert "0.17" not in printed
    assert cw.open_pack("workshop").rules.calendar.show(Fraction(3, 2)) == "1½ h"


def test_a_short_job_shows_its_progress_in_minutes(tmp_path):
    campaign = cw.Campaign.new(tmp_path / "a.craft", "workshop")
    campaign.do(c.AddCharacter(name="Ann", skills={"herblore": 64}, coin="1s"))
    campaign.do(c.Buy(who="Ann", name="mild herb", count=3))
    campaign.do(c.Start(who="Ann", name="mild potion"))
    (line,) = campaign.do(c.Work(who="Ann", hours="4 min")).lines
    assert "works 4 minutes" in line
    assert "4 of 10 minutes" in line
    assert "6 minutes to go" in str(campaign.status().card)
    assert "0.07" not in str(campaign.status().card)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("trades.potion.sound = 2", "Leave out `sound`"),
        ("trades.brewing.options.mild-herb.up_to = 2", "cannot bring a skill"),
        ("trades.textile.options.decorated.up_to = 2", "Add `ingredient`"),
        ('trades.lock.effect.name = "Grip"', '"listed" expense'),
        ("articles.Club.effect_per_sv = 2", "has no `effect`"),
        ('articles."Mild potion".weak_effect = "it fizzes"', "nothing is rolled"),
        ('trades.brewing.options.mild-herb.ingredient = "Hops"', "no article called “Hops”"),
    ],
)
def test_a_key_that_could_not_work_is_a_mistake_in_the_pack(text, message):
    with pytest.raises(cw.Refusal, match=message):
        cw.check_pack(pack_with(text))


VENOM = """
[trades.poisoner]
test = "Herblore"
workshop = "none"
expense = { kind = "listed" }
effect = { name = "Strength", duds = true }
options.gland = { ingredient = "Gland", sv = 1, up_to = 3 }
options.moss = { ingredient = "Gland", sv = 1 }

[articles]
Gland = { price = "6d" }
Venom = { trade = "poisoner", hours = "20 minutes", materials = 0, full_effect = "It stings." }
"""


def brewed(tmp_path, dice, options=()):
    campaign = cw.Campaign.new(tmp_path / "a.craft", "workshop", pack=pack_with(VENOM))
    campaign.do(c.AddCharacter(name="Ann", skills={"herblore": 64}, coin="5s"))
    started = campaign.do(
        c.Start(who="Ann", name="venom", design={"options": list(options)}, buy_missing=True)
    )
    return campaign, str(started.lines), str(campaign.do(c.Work(who="Ann", dice=dice)).lines)


@pytest.mark.parametrize(("option", "glands"), [("gland", 1), ("gland=2", 2), ("gland=3", 3)])
def test_each_helpful_ingredient_is_used_up_and_adds_to_the_sv(tmp_path, option, glands):
    _, started, worked = brewed(tmp_path, "11", [option])
    assert f"uses {f'{glands} × ' if glands > 1 else ''}Gland" in started
    assert f"Strength {6 + glands}" in worked


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["gland=4"], "at most 3 × Gland"),
        (["gland=0"], "at most 3 × Gland"),
        (["moss=2"], "at most 1 × Gland"),
        (["gland", "gland"], "given twice"),
    ],
)
def test_a_count_of_ingredients_is_never_dropped_in_silence(options, message):
    with pytest.raises(cw.Refusal, match=message):
        cw.workshop_craft("venom", {"herblore": 64}, design=cw.Design(options=options), pack=pack_with(VENOM))


@pytest.mark.parametrize(("dice", "is_doubtful"), [("95", True), ("11", False)])
def test_the_gm_decides_about_a_dud_that_has_no_roll_on_use(tmp_path, dice, is_doubtful):
    campaign, _, _ = brewed(tmp_path, dice)
    used = str(campaign.do(c.Use(who="Ann", item="venom")).lines)
    assert "It stings." in used
    assert ("The GM decides whether it is a dud." in used) is is_doubtful


def test_what_no_one_sells_is_to_be_handed_over_if_the_party_has_it(tmp_path):
    pack = pack_with(VENOM.replace('price = "6d"', 'price = "6d", for_sale = false'))
    campaign = cw.Campaign.new(tmp_path / "a.craft", "workshop", pack=pack)
    campaign.do(c.AddCharacter(name="Ann", skills={"herblore": 64}))
    campaign.do(c.AddItem(who="stash", name="gland"))
    with pytest.raises(cw.Refusal) as refusal:
        campaign.do(c.Start(who="Ann", name="venom", design={"options": ["gland"]}, buy_missing=True))
    assert refusal.value.remedy == "Have it handed over first."
