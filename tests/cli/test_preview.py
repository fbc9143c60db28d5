"""`--preview`, on every command that changes a campaign."""

import shutil
from pathlib import Path

import pytest
from typer.main import get_command

import craftwright as cw
from craftwright import commands as c
from craftwright.cli.tree import build
from tests.support import ROOT, SMITH, data, ok, refused, who

# These read a campaign, make a new file, or start a program that has previews of its own.
CHANGE_NO_CAMPAIGN = {
    *("status", "log", "report", "ledger", "verify", "backup", "export", "new", "serve", "discord"),
    *("odds", "advise", "rank", "sets", "items", "item show", "articles", "read-prices", "read-foundry"),
    *("pack new", "pack check", "pack schema", "pack balance", "pack show", "town show"),
    *("sheet", "can-make"),
}


def every_command(group, words=()):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from every_command(command, (*words, name))
        else:
            yield " ".join([*words, name]), {flag for option in command.params for flag in option.opts}


def test_every_command_that_changes_a_campaign_takes_preview():
    commands = dict(every_command(get_command(build())))
    one_offs = {words for words in commands if words.split()[0] in ("hourly", "workshop")}
    without = {words for words, flags in commands.items() if "--preview" not in flags}
    assert without - one_offs == CHANGE_NO_CAMPAIGN


@pytest.fixture
def busy(hourly):
    hourly.do(c.AddArtisan(name="Osric", edu=1, dex=1, fee="1.5"))
    hourly.do(c.AddItem(who="Mira", name="sword", value=100))
    hourly.do(c.Start(who="Mira", name="bow", price=100))
    hourly.as_player("Mira").do(c.Buy(who="Mira", name="ring", price=7))
    hourly.do(c.Give(who="Mira", to="Tobin", coin=30))
    hourly.do(c.Undo())
    hourly.do(c.AddSource(name="Wood"))
    Path("prices.csv").write_text("name,price\nLamp,18 cp\n", encoding="utf-8")
    Path("house.toml").write_text('extends = "hourly"\nname = "Ours"\n', encoding="utf-8")
    return hourly


@pytest.mark.parametrize(
    ("line", "coin"),
    [
        ("commission Mira helm --price 40 --by Osric", {"Mira": -60}),
        ("give Mira Tobin --coin 5", {"Mira": -5, "Tobin": 5}),
        ("sell Mira sword --price 80", {"Mira": 80}),
        ("approve 1", {"Mira": -7}),
        ("redo", {"Mira": -30, "Tobin": 30}),
        ("undo", {}),
        ("work Mira --hours 8", {}),
        ("start Tobin axe --price 20", {}),
        ("salvage Mira sword", {}),
        ("item remove sword", {}),
        ("source remove Wood", {}),
        ("import prices.csv", {}),
        ("pack adopt house.toml", {}),
        ('outfit helm=30 --within "1 h" --start', {"Mira": -30}),
    ],
)
def test_a_preview_stores_nothing_and_its_coin_is_what_then_moves(busy, line, coin):
    line, file, version = f"-c {busy.path} {line}", busy.path.read_bytes(), busy.version
    assert "Nothing has been changed." in ok(f"{line} --preview")
    assert data(f"{line} --preview")["coin"] == coin
    assert busy.path.read_bytes() == file
    before = {each.name: each.coin for each in busy.status(forecasts=False).characters}
    ok(line)
    after = {each.name: each.coin for each in busy.status(forecasts=False).characters}
    assert busy.version > version
    assert {name: after[name] - before[name] for name in after if after[name] != before[name]} == coin


def test_a_commission_shows_its_fee_first(workshop):
    workshop.do(c.AddArtisan(name="Osric", skills=SMITH))
    assert "Brand pays 13s" in ok(f"-c {workshop.path} commission Brand broadsword --by Osric --preview")
    assert who(workshop, "Brand").coin == 240


def test_a_preview_is_refused_as_the_command_would_be(hourly):
    line = f"-c {hourly.path} give Tobin Mira --coin 5"
    assert refused(f"{line} --preview") == refused(line)


def test_a_preview_does_not_upgrade_an_older_file():
    folder = Path("old")
    folder.mkdir()
    old = min((ROOT / "tests/store/fixtures/v2").glob("*hourly*.craft"))
    path = Path(shutil.copy(old, folder))
    assert "Wren" in data(f"-c {path} character add Wren --edu 0 --dex 0 --preview")["summary"]
    assert (list(folder.iterdir()), path.read_bytes()) == ([path], old.read_bytes())
    assert "Wren" not in [each.name for each in cw.Campaign(path).status(forecasts=False).characters]


def test_putting_a_backup_back_is_previewed(hourly, workshop):
    hourly.backup("then.craft")
    hourly.do(c.Give(who="Mira", to="Tobin", coin=30))
    line, files = f"restore then.craft {hourly.path} --replace", {p: p.read_bytes() for p in Path().iterdir()}
    assert data(f"{line} --preview")["coin"] == {"Mira": 30, "Tobin": -30}
    assert data("restore then.craft new.craft --preview")["coin"] == {}
    assert "another campaign" in refused(f"restore then.craft {workshop.path} --replace --preview")
    assert {path: path.read_bytes() for path in Path().iterdir()} == files
    ok(line)
    assert who(hourly, "Mira").coin == 500


@pytest.mark.parametrize("kept", [0, 8192])
def test_a_backup_is_previewed_over_a_damaged_campaign(hourly, kept):
    hourly.backup("then.craft")
    whole = hourly.path.read_bytes()
    hourly.path.write_bytes(whole[:kept].ljust(len(whole), b"\0"))
    assert "cannot be compared" in ok(f"restore then.craft {hourly.path} --replace --preview")
