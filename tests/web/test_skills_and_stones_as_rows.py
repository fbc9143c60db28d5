"""Skills and stones are entered as rows of a name and a number."""

import html

import pytest

from craftwright import commands as c
from tests.support import state, who
from tests.web.serving import client_for, submit


def rows(option, *pairs):
    fields = {}
    for n, (name, value) in enumerate(pairs, 1):
        fields |= {f"{option}.row{n}.key": name, f"{option}.row{n}.value": value}
    return fields


def test_a_character_is_added_with_a_row_for_each_skill(workshop):
    typed = rows("skills", ("weaponcraft", "72"), ("", ""), ("Sea lore", " 61 "))
    submit(client_for(workshop)[0], "/desk", "add-character", name="Odo", **typed)
    assert who(workshop, "Odo").skills == {"Weaponcraft": 72, "Sea lore": 61}


def test_one_form_changes_removes_and_adds_skills(workshop):
    typed = {"skills.Fletching": "70", "skills.Metalcraft": "0"} | rows("skills", ("Brewing", "40"))
    client_for(workshop)[0].post("/desk", data={"verb": "edit-character", "who": "Isolde"} | typed)
    skills = who(workshop, "Isolde").skills
    assert skills == {"Fletching": 70, "Woodworking": 58, "Weaponcraft": 55, "Brewing": 40}


@pytest.mark.parametrize(
    ("pairs", "cause"),
    [
        ([("Brewing", "")], "“Brewing” has no number beside it."),
        ([("", "40")], "The row with “40” has no name."),
        ([("Brewing", "40"), ("brewing", "50")], "“Brewing” is given twice."),
    ],
)
def test_a_faulty_row_is_refused_beside_the_rows(workshop, pairs, cause):
    before = state(workshop)
    page = submit(client_for(workshop)[0], "/desk", "add-character", name="Odo", **rows("skills", *pairs))
    assert f'skills-why">{cause}' in html.unescape(page.text)
    assert state(workshop) == before


def test_stones_in_rows_are_set_in_the_jewel(workshop):
    workshop.do(c.AddCharacter(name="Pia", skills={"jewelcraft": 60}, coin="£20"))
    ring = {"name": "Ring", "who": who(workshop, "Pia").id, "design.material": "silver"}
    ring |= {"design.ounces": "1", "design.days": "3"}
    stones = rows("design.stones", ("pearl", "8"), ("pearl", "2"))
    page = client_for(workshop)[0].get("/plan", params=ring | stones).text
    design = {"material": "silver", "ounces": 1, "days": 3, "stones": ["pearl=8", "pearl=2"]}
    assert workshop.forecast(c.Start(who="Pia", name="Ring", design=design)).card.lead in html.unescape(page)
    assert page.count('<option value="pearl" selected>') == 2
