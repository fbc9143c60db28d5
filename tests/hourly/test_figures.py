"""The hourly rules' figures: their limits, and the amounts that they read."""

from fractions import Fraction
from types import SimpleNamespace

import pytest

from craftwright.core.errors import Malformed
from craftwright.rulesets.hourly.rules.figures import read_conditions
from craftwright.rulesets.hourly.rules.stock import suits
from tests.bare_rules import HOURLY, changed, fault_in, refusal


@pytest.mark.parametrize("bands", [[5, 7, 10], [5, 7, 10, 12, 13], [5, 7, 7, 12], [7, 5, 10, 12]])
def test_bands_are_four_rising_totals(bands):
    assert (
        fault_in(HOURLY, {"presets.2d6.bands": bands}) == "Give four rising totals, such as [5, 7, 10, 12]."
    )
    with pytest.raises(Malformed, match="is not a set of bands"):
        HOURLY.with_dice(bands=bands)


def test_a_table_may_choose_its_dice_and_bands():
    assert HOURLY.with_dice().presets == {"2d6": HOURLY.presets["2d6"]}
    assert HOURLY.with_dice("2D10").preset == "2d10"
    own = HOURLY.with_dice("2d10", ["-2", 0, "1", 99_999]).presets["2d10"]
    assert (str(own.dice), own.bands) == ("2d10", (-2, 0, 1, 99_999))
    for bands in ([1, 2, 3, 100_000], [1, 2, 3, "x"], [1, 2, 3, 4, "x"]):
        with pytest.raises(Malformed, match="is not a set of bands"):
            HOURLY.with_dice(bands=bands)


def test_a_pack_needs_the_preset_that_it_names():
    assert fault_in(HOURLY, {"preset": "d20"}) == "`preset` names “d20”. Use 2d6 or 2d10."


def test_salvage_returns_at_most_the_whole_price():
    assert changed(HOURLY, {"salvage.mint": 1}).pool(70, ["mint"]) == 70
    assert fault_in(HOURLY, {"salvage.mint": 1.01}).startswith("A share is at most 100%.")


def test_a_price_is_whole_coins_from_one_to_ten_million():
    assert [HOURLY.price(typed) for typed in (1, "2 sp", 10_000_000)] == [1, 20, 10_000_000]
    assert [HOURLY.money(3), HOURLY.money(3, Fraction(10)), HOURLY.price(3, Fraction(100))] == [3, 30, 300]
    with refusal("A price of nothing leaves nothing to do. Give at least 1 cp.", "price"):
        HOURLY.price(0)
    too_dear = (
        "10,000,001 cp is past the limit for a price. Keep it within 10,000,000 cp, or make it in parts."
    )
    with refusal(too_dear, "price"):
        HOURLY.price(10_000_001)
    half = "“0.25 sp” comes to 2½ cp, and these rules count whole coins. Round it to a whole number of cp."
    with refusal(half, "price"):
        HOURLY.price("0.25 sp")
    assert HOURLY.rounded(Fraction(19, 10)) == 1


def test_time_is_whole_hours():
    assert [HOURLY.hours(typed) for typed in (1, "2 days")] == [1, 16]
    for typed, shown in ((0, "0"), ("90 minutes", "1½")):
        cause = f"{shown} h cannot be worked: these rules roll for whole hours."
        with refusal(f"{cause} Give a whole number of hours, 1 or more."):
            HOURLY.hours(typed)


def test_salvage_goes_by_the_worst_condition_and_rounds_down():
    assert read_conditions(["Mint", "broken", "dented", "broken"]) == ("broken", "dented", "mint")
    assert [HOURLY.pool(99, each) for each in ([], ["mint"], ["mint", "broken"])] == [39, 49, 19]
    assert HOURLY.pool(20, ["destroyed"]) == 1
    cause = "There is nothing to salvage: 5% of 19 cp is less than 1 cp."
    with refusal(f"{cause} Choose something dearer or in better condition.", "condition"):
        HOURLY.pool(19, ["destroyed"])


def no_progress(roll, best):
    cause = (
        f"No one could make progress with these dice. The best roll of {roll} is {best}, which does no work."
    )
    return refusal(f"{cause} Lower the totals needed, or use bigger dice.", "presets.2d6.bands")


def test_new_rules_must_let_an_ordinary_crafter_or_one_of_the_party_make_progress():
    def needing(total):
        return changed(HOURLY, {"presets.2d6.bands": [5, total, 30, 40]})

    party = [SimpleNamespace(edu=3, dex=9), SimpleNamespace(edu=0, dex=0)]
    needing(13).check_progress(HOURLY, [])
    with no_progress("2d6+1", 13):
        needing(14).check_progress(HOURLY, [])
    needing(15).check_progress(HOURLY, party)
    with no_progress("2d6+3", 15):
        needing(16).check_progress(HOURLY, party)
    needing(16).check_progress(needing(16), party)


def test_work_on_the_lowest_roll_alone_is_progress():
    def with_bands(*bands):
        return changed(HOURLY, {"presets.2d6.bands": bands, "work": only_the_worst})

    only_the_worst = dict.fromkeys(dict(HOURLY.work), 0) | {"complete_failure": 1}
    with_bands(4, 7, 10, 12).check_progress(HOURLY, [])
    with no_progress("2d6+1", 13):
        with_bands(3, 7, 10, 12).check_progress(HOURLY, [])


def test_some_outcome_must_do_work():
    idle = changed(HOURLY, {"work": dict.fromkeys(dict(HOURLY.work), 0)})
    cause = "No one could make progress, because no outcome does any work."
    with refusal(f"{cause} Give at least one outcome some work.", "work.success"):
        idle.check_progress(HOURLY, [])


def test_materials_suit_items_by_whole_words():
    assert suits([], "Anything")
    assert suits(["knives", "bows"], "Hunting bow")
    assert suits(["knives"], "Knife")
    assert suits(["long bow"], "Longbow")
    assert suits(["longbow"], "Long bow")
    assert suits(["hunting bow"], "Bow for hunting")
    assert not suits(["hunting bow"], "Hunting knife")
    assert not suits(["bows"], "Elbow guard")
