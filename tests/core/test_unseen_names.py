from pathlib import Path

import pytest

import craftwright as cw
from craftwright import commands as c
from tests.support import ok, refused


@pytest.mark.parametrize(
    "name", ["\u200b", "\u200d \u2060", "\ufeff", "\u00ad", "\u3164", "\u2800", "\ufe0f"]
)
def test_a_name_that_shows_nothing_is_refused_as_empty(hourly, name):
    Path("list.csv").write_text(f"name,price\nrope,1 gp\n{name},2 gp\n", encoding="utf-8")
    for line in (
        f"-c {hourly.path} character add '{name}' --edu 1 --dex 1",
        f"-c {hourly.path} character edit Mira --name '{name}'",
        f"-c {hourly.path} start Mira '{name}' --price 5",
        f"hourly craft '{name}' --price 5 --edu 1 --dex 1",
        f"new x.craft --rules hourly --name '{name}'",
        "read-prices list.csv --rules hourly",
    ):
        assert "The name is empty" in refused(line)


@pytest.mark.parametrize("name", ["👩\u200d🌾", "?", "剣", "\U0001fae9"])
def test_any_name_that_shows_something_is_taken(name):
    assert c.AddCharacter(name=name).name == name


def test_an_old_campaign_with_an_unseen_name_opens_and_can_change_it(hourly):
    cw.Campaign.restore(cw.File("old", hourly.export_text().replace("Tobin", "\u200b").encode()), "old.craft")
    ok("-c old.craft verify")
    ok("-c old.craft character edit \u200b --name Wren")
    assert "Wren" in ok("-c old.craft status")
