"""Which fields, workshops and assistants the planner's form offers."""

import pytest

from craftwright import commands as c
from tests.support import do


def facts(campaign, name, typed=None, in_campaign=True):
    with campaign.view() as view:
        article = view.pack.listed(name)
        return view.bench.form_facts(view.pack, article, typed or {}, view if in_campaign else None)


def test_a_field_is_drawn_only_for_the_articles_that_use_it(workshop):
    place, rating = {"workshop", "stars"}, {"design.cast", "design.quality"}
    diamonds = {"choices.fast", "choices.quality"}
    every = place | rating | diamonds | {"crew", "designer", "design.complexity"}
    for name, used in {
        "dagger": place | rating | diamonds,
        "lock": place | rating | diamonds | {"design.complexity"},
        "wine": place | diamonds,
        "ale": place,
        "fence": {"crew"},
        "small mill": {"crew", "designer"},
        "Mule": every,
    }.items():
        assert every - set(facts(workshop, name)["unused"]) == used, name


@pytest.mark.parametrize(
    ("name", "typed", "skills", "secondaries", "complete"),
    [
        ("dagger", {}, "Weaponcraft Metalcraft Mineralogy", 2, True),
        ("maul", {}, "Woodworking", 0, True),
        ("dagger", {"design.trade": "metalwork"}, "Metalcraft", 0, False),
        ("lock", {}, "Lockcraft Metalcraft", 1, True),
        ("cloth cap", {}, "Textilecraft", 0, True),
        ("cloth cap", {"design.material": "Leather"}, "Hideworking", 0, True),
        ("small keep", {}, "Masonry Woodworking Engineering Mathematics", 1, True),
        ("Mule", {"design.trade": "pottery"}, "Ceramics", 0, False),
        ("Mule", {"design.trade": "nonsense"}, "", 0, False),
    ],
)
def test_the_skills_follow_the_article_and_what_is_typed(
    workshop, name, typed, skills, secondaries, complete
):
    found = facts(workshop, name, typed)
    assert (found["skills"], len(found["secondaries"])) == (skills.split(), secondaries)
    assert (found["complete"], found["described"]) == (complete, "design.trade" in typed)


def test_stars_and_skills_are_filled_in_only_where_the_campaign_has_none(workshop):
    alone = facts(workshop, "spade", in_campaign=False)
    assert alone["usual"] == {"stars": "3", "skills.Metalcraft": "60"}
    assert (alone["workshops"], alone["unqualified"], alone["kinds"]) == ([], {}, [])
    assert facts(workshop, "spade")["usual"] == {}
    do(workshop, c.Remove(workshop="Forge"), c.Remove(workshop="Loft"))
    assert facts(workshop, "spade")["usual"] == {"stars": "3"}


def test_a_workshop_is_offered_if_it_serves_and_is_at_hand_or_is_already_chosen(workshop):
    def offered(name, **typed):
        return [shop for _, shop in facts(workshop, name, typed)["workshops"]]

    assert (offered("dagger"), offered("spade"), offered("Mule")) == (["Forge"], *[["Forge", "Loft"]] * 2)
    workshop.do(c.OpenDowntime(days=1, workshops=["Loft"]))
    assert (offered("dagger"), offered("dagger", workshop="workshop:1")) == ([], ["Forge"])


def test_an_assistant_needs_half_the_crafters_ml_in_a_skill_that_can_be_tested(workshop):
    do(workshop, c.Hire(name="Tam", ml=36, wage=0), c.Hire(name="Wat", ml=35, wage=0))
    assert facts(workshop, "dagger")["unqualified"]["character:1"] == ["hireling:2"]
    assert facts(workshop, "dagger", {"crew": "", "stars": "3"})["unqualified"]["character:1"] == [
        "hireling:2"
    ]
    assert facts(workshop, "fence")["unqualified"]["character:2"] == ["character:1"]
    assert facts(workshop, "maul")["unqualified"]["character:2"] == []
    assert facts(workshop, "fence", {"crew": "Tam"})["unqualified"] == {}
