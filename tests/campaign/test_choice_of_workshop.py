"""Work that any workshop serves goes to one that suits it."""

import pytest

import craftwright as cw
from craftwright import commands as c

SLING = c.Start(who="Hal", name="sling")
UNSUITED = "Forge is fitted for Weaponcraft, not Hideworking"


@pytest.fixture
def town(tmp_path):
    campaign = cw.Campaign.new(tmp_path / "town.craft", "workshop")
    campaign.do(c.AddCharacter(name="Hal", skills={"hideworking": 90, "textilecraft": 60}, coin="£5"))
    campaign.do(c.AddWorkshop(name="Forge", stars=5, kinds=["weaponcraft"]))
    return campaign


def test_the_cards_say_when_no_workshop_suits(town):
    assert any(UNSUITED in note for note in town.forecast(SLING).card.notes)
    assert UNSUITED in town.do(SLING).summary


@pytest.mark.parametrize("kinds", [["hideworking"], []])
def test_one_that_suits_is_preferred_to_one_with_more_stars(town, kinds):
    town.do(c.AddWorkshop(name="Yard", stars=1, kinds=kinds))
    odds = town.forecast(SLING)
    assert not any("fitted" in note for note in odds.card.notes)
    at_forge = town.forecast(SLING.model_copy(update={"workshop": "Forge"}))
    assert odds.p_mws[0] > at_forge.p_mws[0]

    def ranked(**options):
        ranking = town.rank("Hal", **options)
        return next(each.value for each in ranking.articles + ranking.implausible if each.name == "Sling")

    assert ranked() == ranked(stars=1) < ranked(stars=5)
    assert "at Yard" in str(town.outfit("sling (make)", within="9 days").card.tables)
    assert "at Yard" in town.do(SLING).summary


def test_the_start_of_a_skills_name_is_taken_for_a_slip(town):
    with pytest.raises(cw.Unknown, match="Did you mean Hideworking"):
        town.do(c.AddCharacter(name="Ida", skills={"hidework": 50}))
