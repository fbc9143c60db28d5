"""How each kind of trade works out materials, time and price, and how it explains them."""

from fractions import Fraction

import pytest

from tests.bare_rules import BOAT, LOCK, POT, RING, TOWER, WORKSHOP, article, changed, refusal

JUG = {"name": "Jug", "trade": "pottery", "price": 12}
VEST = {"name": "Vest", "trade": "armour", "material": "Leather", "coverage": 0.25}
PLAIN_VEST = "100d − 60d labour (60% of 100d)", "60d labour at 4d a day"
LISTED = "listed"


def expense(figures, rules=WORKSHOP):
    return rules.expense_of(article(figures))


@pytest.mark.parametrize(
    ("figures", "amounts", "working"),
    [
        (POT, (4, 20, 40), (LISTED, LISTED, LISTED)),
        (JUG, (6, 20, 12), ("2 days × 3d", "12d at a day for 6d", LISTED)),
        (JUG | {"materials": 0}, (0, 20, 12), (LISTED, "12d at a day for 6d", LISTED)),
        (JUG | {"hours": 7}, (6, 7, 12), ("2 days × 3d", LISTED, LISTED)),
        (JUG | {"price": None, "hours": 7, "materials": 0}, (0, 7, None), (LISTED, LISTED, LISTED)),
        (
            JUG | {"trade": "woodwork", "weight": 60},
            (2, 40, 12),
            ("60 lb at 1d for 30 lb", "12d at 10 h for 3d", LISTED),
        ),
        (JUG | {"trade": "woodwork", "materials": 5}, (5, 40, 12), (LISTED, "12d at 10 h for 3d", LISTED)),
        (
            JUG | {"trade": "glazing", "area": 3},
            (15, 60, 36),
            ("6 days × 2½d", "36d at a day for 6d", "3 ft² × 12d"),
        ),
        (
            JUG | {"trade": "glazing", "area": 3, "hours": 7, "materials": 1},
            (1, 7, 36),
            (LISTED, LISTED, "3 ft² × 12d"),
        ),
        (JUG | {"trade": "drawing"}, (None, 4, 12), (LISTED, "1 ft² × 4 h", LISTED)),
        (JUG | {"trade": "drawing", "area": 3}, (None, 12, 12), (LISTED, "3 ft² × 4 h", LISTED)),
        (VEST, (40, 150, 100), (*PLAIN_VEST, "¼ coverage × 400d")),
        (VEST | {"price": 100}, (40, 150, 100), (*PLAIN_VEST, LISTED)),
        (
            VEST | {"price": 50},
            (20, 75, 50),
            ("50d − 30d labour (60% of 50d)", "30d labour at 4d a day", LISTED),
        ),
        (
            VEST | {"price": 200},
            (140, 150, 200),
            ("200d − 60d labour (60% of 100d plain price)", "60d labour at 4d a day", LISTED),
        ),
        (
            VEST | {"covers": {"hand": 2, "pelvis": 0.5}, "test": "Weaponcraft"},
            (6, 68, 40),
            ("40d − 34d labour (85% of 40d)", "34d labour at 5d a day", "0.1 coverage × 400d"),
        ),
        (LOCK | {"complexity": 1}, (2, 50, 12), ("Complexity 1",) * 3),
        (LOCK | {"complexity": 9}, (120, 1000, 720), ("Complexity 9",) * 3),
        (
            RING | {"ounces": 2, "days": 3},
            (40, 30, 120),
            ("1/3 of the 120d form", "3 days", "2 oz silver × 60d"),
        ),
        (
            RING | {"ounces": 2, "days": 3, "stones": [{"name": "pearl", "carats": 3}]},
            (130, 30, 210),
            ("1/3 of the 120d form + 90d stones", "3 days", "2 oz silver × 60d"),
        ),
        (BOAT, (100, 1200, None), (LISTED, "5 months × 24 days", LISTED)),
    ],
)
def test_each_kind_of_expense_gives_materials_hours_and_price(figures, amounts, working):
    assert expense(figures)[:6] == (*amounts, *working)


def test_materials_may_go_by_the_day_and_the_pound_together_or_by_neither():
    rule = {"kind": "by-price", "price": 6, "hours": 5, "per_area": True}
    both = changed(
        WORKSHOP, {"trades.pottery.expense": rule | {"materials_a_day": 3, "materials_a_pound": 0.5}}
    )
    found = expense(JUG | {"weight": 4, "area": 3}, both)
    assert found[:4] == (15, 30, 36, "3 days × 3d + 12 lb at 1d for 2 lb")
    assert expense(JUG, changed(WORKSHOP, {"trades.pottery.expense": rule}))[:4] == (0, 10, 12, "none")
    assert [WORKSHOP.trades[trade].expense.inputs for trade in ("glazing", "glass")] == [("area",), ()]


@pytest.mark.parametrize(
    ("figures", "field", "hint"),
    [
        (POT | {"materials": None}, "materials", " and hours"),
        (POT | {"hours": None}, "hours", ""),
        (JUG | {"price": 0}, "price", ""),
        (JUG | {"price": None, "hours": 7}, "price", ""),
        (JUG | {"price": None, "materials": 7}, "price", ""),
        (JUG | {"trade": "woodwork"}, "weight", " in pounds"),
        (VEST | {"coverage": None}, "coverage", ", or the locations that it covers"),
        (LOCK | {"complexity": None}, "complexity", ", from 1 to 9"),
        (LOCK | {"complexity": None, "hours": 7, "materials": 7}, "complexity", ", from 1 to 9"),
        (BOAT | {"worker_months": None}, "worker_months", ""),
        (BOAT | {"worker_months": None, "hours": 7}, "worker_months", ""),
    ],
)
def test_a_missing_figure_is_named(figures, field, hint):
    words = field.replace("_", " ")
    with refusal(f"{figures['name']} has no {words} to reckon by. Give its {words}{hint}.", field):
        expense(figures)


def test_a_lock_is_no_more_complex_than_the_table():
    with refusal("There is no Complexity 10. Choose 1 to 9.", "complexity"):
        expense(LOCK | {"complexity": 10})


@pytest.mark.parametrize("left_out", ["design_days", "design_test"])
def test_a_design_has_both_days_and_a_test(left_out):
    with refusal("Tower has half a design. Give design days and a design test, or neither."):
        expense(TOWER | {left_out: None})


def test_a_building_takes_the_last_row_that_its_sv_reaches():
    rule = WORKSHOP.trades["structure"].expense
    tenths = [rule.row(sv).time / Fraction(1, 10) for sv in range(1, 11)]
    assert tenths == [14, 14, 13, 13, 12, 11, 10, 9, 8, 8]
