"""Whole jobs from the command line, against results that were worked out from the rules alone."""

import json
import re

import pytest

from tests.support import data, shared


def smith(weaponcraft, metalcraft=50, mineralogy=50):
    return f"--skill weaponcraft={weaponcraft},metalcraft={metalcraft},mineralogy={mineralogy}"


EXAMPLES = {
    # Totals 3, 7 (from 6, 5, 1), 13, 10 and 11 give 0 + 1 + 5 + 3 + 3.
    "an injury costs the next roll its highest die": (
        "hourly craft stool --price 10 --edu 2 --dex 1 --bad-thing injury --dice 1,1,6,5,1,6,6,5,4,5,5",
        {"hours": 5, "materials_cp": 5, "coin_cp": 0, "work": 12, "mint": True},
    ),
    # Totals 12, 4, 4, 10, 7 and 10 give twice 5 + 0 + 0 + 3 + 1 + 3. The waste is 2 + 5 + 6.
    "a marred item is never Mint and is not marred twice": (
        "hourly craft saddle --price 20 --edu 2 --dex 2 --downtime --bad-thing mar,waste "
        "--dice 5,5,1,1,1,1,2,5,6,4,4,3,2,6,2",
        {"hours": 6, "materials_cp": 19, "coin_cp": 0, "work": 24, "mint": False},
    ),
    # A fifth of 89 is 17. Totals 12, 4, 7 and 13 would give 10 + 0 + 2 + 10.
    "salvage stops at its pool even when doubled": (
        "hourly salvage shield --price 89 --condition broken --edu 1 --dex 4 --downtime --bad-thing tools "
        "--dice 6,5,2,1,3,3,6,6",
        {"hours": 4, "materials_cp": 0, "coin_cp": 10, "gained_cp": 17},
    ),
    # Totals 12, 4, 8 (from 6, 4, 4) and 11 give 5 + 0 + 1 + 3.
    "a gatherer who would mar is injured instead": (
        "hourly gather --hours 4 --edu 0 --dex 1 --bad-thing mar --dice 6,6,2,2,6,4,4,5,6",
        {"hours": 4, "materials_cp": 0, "coin_cp": 0, "gained_cp": 9},
    ),
    # 66 + 10 − 10, and help of 13 held to 10. One of three diamonds takes a tenth off 230 h.
    "help is held to ten and a diamond buys time": (
        f"workshop craft falchion {smith(66, 74, 39)} --stars 4 --assistant 60 --assistant 71 --fast 1 "
        "--dice 75,4,3",
        {"eml": 76, "level": "CS", "sv": 7, "diamonds": 3, "result": "masterwork", "hours": 207}
        | {"materials_d": 10, "mws": 2, "quality_change": 1, "modifier_change": 1, "value_d": 360},
    ),
    # 10 h × 1.25 cast × 1.5 for the critical failure × 0.8 for two diamonds.
    "a master's critical failure is slow but masterwork": (
        "workshop craft 'pewter plate' --skill metalcraft=83 --stars 2 --fast 2 --dice 95",
        {"eml": 83, "level": "CF", "sv": 6, "diamonds": 2, "result": "masterwork", "hours": 15}
        | {"materials_d": 1.75, "mws": 0, "quality_change": 0, "modifier_change": 0, "value_d": 5},
    ),
    # Four successes, but base quality 10 allows two.
    "successes stop at the weapon's cap": (
        f"workshop craft roundshield {smith(91)} --stars 5 --dice 12,1,2,3,4,9",
        {"eml": 91, "level": "MS", "sv": 9, "diamonds": 5, "result": "masterwork", "hours": 60}
        | {"materials_d": 8, "mws": 2, "quality_change": 1, "modifier_change": 1, "value_d": 144},
    ),
    # 34 − 15 − 20 is held to 5, and SV 1 is two below sound.
    "a flawed weapon loses a point for each SV short": (
        f"workshop craft spear {smith(34, 20, 10)} --stars 1 --dice 80",
        {"eml": 5, "level": "CF", "sv": 1, "diamonds": 0, "result": "flawed", "hours": 120}
        | {"materials_d": 10, "mws": 0, "quality_change": -2, "modifier_change": -2},
    ),
    # 24 + 5 − 5 for the smith. 20 h × 0.5 × 1.5, and at SV 0 the d2 counts twice.
    "bought heads halve the time of bolts and double their cost": (
        "workshop craft 'light bodkin bolt' --skill fletching=24,woodworking=60 --stars 2 --bought-heads 43 "
        "--dice 70,2",
        {"eml": 24, "level": "CF", "sv": 0, "diamonds": 0, "result": "flawed", "hours": 15}
        | {"materials_d": 6, "mws": 0, "quality_change": -4, "modifier_change": -4},
    ),
    # 15% of 240d is materials, and the other 204d is labour at 5d a day.
    "armour's expense follows from its price": (
        "workshop craft 'scale vest' --skill weaponcraft=80,hideworking=50,metalcraft=62 --stars 3 "
        "--dice 33,1,3,2,10",
        {"eml": 85, "level": "MS", "sv": 8, "diamonds": 4, "result": "masterwork", "hours": 408}
        | {"materials_d": 36, "mws": 3, "quality_change": 2, "modifier_change": 1, "value_d": 960},
    ),
    # 36d at 10 h for each 3d, and 90 lb at 1d for each 30 lb.
    "woodwork's expense follows from its price and weight": (
        "workshop craft 'barrel, 50 gallon' --skill woodworking=38 --stars 2 --dice 21",
        {"eml": 38, "level": "MS", "sv": 3, "diamonds": 0, "result": "sound", "hours": 120}
        | {"materials_d": 3, "mws": 0, "quality_change": 0, "modifier_change": 0, "value_d": 36},
    ),
    # Two successes reach Complexity 6, which sells for 6 × 24d.
    "a lock costs what was tried and is worth what was reached": (
        "workshop craft lock --complexity 8 --skill lockcraft=73,metalcraft=40 --stars 2 --dice 41,1,2,3",
        {"eml": 68, "level": "MS", "sv": 7, "diamonds": 3, "result": "masterwork", "hours": 600}
        | {"materials_d": 60, "complexity": 6, "value_d": 144},
    ),
    # The form is 4 × 60d and costs a third of that. The stone is 3² × 80d, and is not multiplied.
    "masterwork multiplies a jewel's form and not its stone": (
        "workshop craft brooch --skill jewelcraft=52 --stars 3 --material silver --ounces 4 --days 9 "
        "--stone opal=3 --dice 11,2",
        {"sv": 5, "mws": 1, "hours": 90, "materials_d": 800, "value_d": 1200},
    ),
    "a field repair takes a tenth of the time and one skill": (
        "workshop repair mace --lost 1 --field --skill weaponcraft=27 --dice 88",
        {"eml": 27, "sv": 1, "hours": 14, "materials_d": 0, "restored": 1},
    ),
    # Five successes would restore three points.
    "a workshop repair restores no more than was lost": (
        f"workshop repair falchion --lost 2 --stars 4 {smith(75)} --dice 22,4,4,3,2,1",
        {"eml": 75, "sv": 9, "hours": 46, "materials_d": 2, "restored": 2},
    ),
    # The figures of the next two come from summing over every roll, hour by hour, in a separate program.
    "hourly odds within a time": (
        "hourly odds rope --price 45 --edu 0 --dex 2 --bad-thing injury --within-hours 50",
        {"mean_hours": 53.073166996, "mean_cost_cp": 53.073166996}
        | {"p_mint": 0.74407016257, "p_within": 0.42539097979},
    ),
    "hourly odds within a time and a budget": (
        "hourly odds ladle --price 15 --edu 1 --dex 1 --bad-thing mar,waste --within-hours 12 --budget 18",
        {"mean_hours": 11.06358882, "mean_cost_cp": 14.725221652}
        | {"p_mint": 0.31196812242, "p_within": 0.62036542283},
    ),
    # SV 4, 5, 6 and 7 come 8, 28, 52 and 12 times in 100. After one diamond for time, the last two roll
    # one and two d10s, at 0.4 each.
    "workshop odds": (
        f"workshop odds estoc {smith(64)} --stars 4 --fast 1",
        {"p_flawed": 0, "p_sound": 0.08, "p_masterwork": 0.92, "p_mws": [0.7152, 0.2656, 0.0192, 0, 0, 0]}
        | {"mean_hours": 237, "mean_value_d": 219.072},
    ),
}


def assert_gives(line, expected):
    found = data(line)
    for key, value in expected.items():
        wanted = value if isinstance(value, str | bool) else pytest.approx(value, rel=1e-9, abs=1e-9)
        assert found[key] == wanted, (line, key)


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_worked_example_gives_its_result(name):
    assert_gives(*EXAMPLES[name])


def test_every_example_in_the_reference_gives_its_result():
    examples = re.findall(
        r"```\n(.+)\n→ (.+)\n```", shared("rules/worked-examples.md").read_text(encoding="utf-8")
    )
    assert len(examples) == 17
    for line, expected in examples:
        assert_gives(
            line,
            {
                key: text if text.isalpha() and text not in ("true", "false") else json.loads(text)
                for key, text in re.findall(r"(\w+) (\[.*?\]|[^,]+)", expected)
            },
        )
