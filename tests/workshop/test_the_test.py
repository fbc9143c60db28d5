import pytest

import craftwright as cw
from tests.support import SMITH


def sword(skills=SMITH, **options):
    return cw.workshop_craft("broadsword", skills, **{"stars": 3} | options)


def eml(skills=SMITH, **options):
    return sword(skills, **options).plan.target.eml


def test_secondaries_and_help_are_explained():
    assert (
        str(sword(assistants=[55, 64]).plan.target.working)
        == "EML 82 = 72 + 5 Metalcraft − 5 Mineralogy + 10 help"
    )


@pytest.mark.parametrize(("assistants", "bonus"), [([36], 3), ([36, 49], 7), ([90, 90], 10)])
def test_assistants_add_their_index_up_to_ten_and_save_no_time(assistants, bonus):
    assert eml(assistants=assistants) == 72 + bonus
    assert sword(assistants=assistants).usual_hours == 240


@pytest.mark.parametrize(("assistants", "cause"), [([35], "at least ML 36"), ([50, 50, 50], "At most 2")])
def test_an_unqualified_or_third_assistant_is_refused(assistants, cause):
    with pytest.raises(cw.Illegal, match=cause):
        sword(assistants=assistants)


def test_half_of_an_odd_ml_is_not_rounded_down():
    with pytest.raises(cw.Illegal, match="ML 37"):
        sword(SMITH | {"weaponcraft": 73}, assistants=[36])


@pytest.mark.parametrize("skills", [{"weaponcraft": 72, "metalcraft": 61}, SMITH | {"mineralogy": 0}])
def test_a_missing_secondary_is_refused_unless_a_proxy_supplies_it(skills):
    with pytest.raises(cw.Illegal, match="lacks Mineralogy"):
        sword(skills)
    assert eml(skills, proxies={"mineralogy": 80}) == 72 + 5 + 15


def test_a_proxy_cannot_supply_the_tested_skill():
    with pytest.raises(cw.Illegal, match="only a secondary"):
        sword(proxies={"weaponcraft": 90})


def test_a_misspelt_skill_is_pointed_out():
    with pytest.raises(cw.Illegal, match="“minerology” mean Mineralogy"):
        sword({"weaponcraft": 72, "metalcraft": 61, "minerology": 48})


def test_eml_is_held_within_5_and_95_and_never_moves_the_index():
    assert (eml(modifier=-100), eml(modifier=100)) == (5, 95)
    assert sword(modifier=100).advance([1]).reading.sv == 7
    assert sword(SMITH | {"weaponcraft": 112}).advance([1]).reading.sv == 11


@pytest.mark.parametrize(
    ("roll", "level", "sv"),
    [(70, "CS", 8), (72, "MS", 7), (73, "MF", 6), (75, "CF", 5), (100, "CF", 5), (5, "CS", 8)],
)
def test_the_roll_sets_the_level_and_success_value(roll, level, sv):
    reading = sword().advance([roll]).reading
    assert (reading.level, reading.sv) == (level, sv)


@pytest.mark.parametrize(
    ("roll", "shift", "level", "sv", "hours"),
    [(75, 1, "MF", 6, 240), (73, -1, "CF", 5, 360), (70, 2, "CS", 8, 240), (75, -2, "CF", 5, 360)],
)
def test_a_shift_moves_the_level_and_all_that_follows(roll, shift, level, sv, hours):
    result = cw.play(sword(shift=shift).advance([roll]), seed=1)
    assert (result.level, result.sv, result.hours) == (level, sv, hours)


def test_with_fate_the_job_stops_after_the_roll():
    job = sword(fate=True).advance([75])
    assert job.need.purpose == "shift"
    assert job.advance("+1").reading.level == "MF"


@pytest.mark.parametrize("stars", [None, 0, 6])
def test_a_workshop_has_one_to_five_stars(stars):
    with pytest.raises(cw.Illegal, match="1 to 5"):
        sword(stars=stars)


def test_the_maul_takes_either_test():
    assert (
        str(cw.workshop_craft("maul", {"woodworking": 40, "metalcraft": 70}, stars=1).plan.test)
        == "Woodworking"
    )
    other = cw.Design(test="Metalcraft (Woodworking)")
    assert (
        cw.workshop_craft(
            "maul", {"woodworking": 40, "metalcraft": 70}, stars=1, design=other
        ).plan.target.eml
        == 65
    )
