"""An older campaign takes up the built-in trades that are new."""

from pathlib import Path

import pytest

import craftwright as cw
from craftwright import commands as c
from tests.support import ok

OLD = Path(__file__).parents[1] / "store/fixtures/v2/workshop-export.json"


def test_an_old_campaign_gains_potions_and_keeps_its_house_rules():
    game = cw.Campaign.restore(OLD, "old.craft")
    repair, name, items = game.rules.repair, game.pack.name, game.items().items
    assert not game.pack.listed("mild potion")
    ok("-c old.craft pack adopt latest")
    game = cw.Campaign("old.craft")
    assert (game.rules.repair, game.pack.name, game.items().items) == (repair, name, items)
    assert game.pack.listed("Knight's Shield").name == "Knight shield"
    game.do(c.AddCharacter(name="Wren", skills={"herblore": 64}, coin=3))
    game.do(c.Start(who="Wren", name="mild potion", buy_missing=True))
    ok("-c old.craft verify")


def test_a_campaign_with_no_pack_keeps_the_figures_set_in_the_editor(workshop):
    from craftwright.app.house_rules import editing
    from craftwright.packs.changes import figures_of

    workshop.do(editing(workshop, figures_of(workshop.rules) | {"plausible_earnings": 999}))
    workshop.adopt("latest")
    assert workshop.rules.plausible_earnings == 999


def test_a_second_time_changes_nothing(workshop):
    workshop.adopt(cw.File("a.toml", b'extends = "workshop"\nplausible_earnings = 999'))
    with pytest.raises(cw.Refusal, match="already"):
        workshop.adopt("latest")
