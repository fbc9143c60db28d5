"""Input is used or refused, and never dropped in silence."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

import craftwright as cw
from craftwright import commands as c
from craftwright.app.server.seats import Seats
from craftwright.campaign.work import stint
from craftwright.web.application import create_app
from craftwright.web.site import Site
from tests.support import SMITH, ok, refused, state, who

OLD = Path(__file__).parent / "store/fixtures/v1/workshop.craft"
PRICES = cw.File("prices.csv", b"name,price\nBow,100\n")


@pytest.fixture
def client(workshop):
    with TestClient(create_app(Site(Seats(workshop))), base_url="http://127.0.0.1") as client:
        yield client


def test_a_misspelt_argument_is_refused():
    with pytest.raises(cw.Refusal, match="Did you mean “dice”"):
        cw.play(cw.hourly_craft("bow", 5, edu=1, dex=1), dcie="1,1")


def test_the_apis_odds_take_every_option(client):
    def odds(**body):
        return client.post("/api/odds", json=body).raise_for_status().json()

    sword = {"rules": "workshop", "name": "broadsword", "skills": SMITH, "stars": 3}
    assert odds(**sword, lost=2)["card"]["title"] == "Odds: Repair of Broadsword"
    assert odds(**sword, fate=True)["card"]["title"] == odds(**sword)["card"]["title"]
    bow = {"rules": "hourly", "name": "bow", "price": 5, "edu": 1, "dex": 1}
    assert odds(**bow, slight=1)["mean_hours"] > odds(**bow)["mean_hours"]
    assert odds(**bow, take_mint=False)["p_mint"] == 0 < odds(**bow)["p_mint"]


def test_a_choice_can_switch_off_a_jobs_own(hourly):
    hourly.do(c.Start(who="Mira", name="bow", price=30, choices=cw.Choices(mint=True)))
    assert hourly.forecast("bow").p_goal is not None
    assert hourly.forecast("bow", cw.Choices(mint=False)).p_goal is None


def test_a_crew_is_read_as_it_is_typed():
    job = cw.workshop_craft("small cottage", {"masonry": 60, "engineering": 60}, crew="20@55")
    assert [(gang.count, gang.ml) for gang in job.plan.hands.crew] == [(20, 55)]


def test_a_retried_request_still_says_why_it_stopped(hourly):
    hourly.do(c.Adjust(who="Tobin", materials="+2", reason="scraps"))
    hourly.do(c.Start(who="Tobin", name="bow", price=100))
    first, again = (hourly.do(c.Work(who="Tobin", outcomes="partial,partial"), request_id="a") for _ in "12")
    assert "no materials" in first.waits[0]
    assert again == first


def test_a_list_read_under_other_rules_is_not_stored(hourly, workshop):
    before = state(workshop)
    with pytest.raises(cw.Refusal, match="for the hourly rules"):
        workshop.store(hourly.read(PRICES))
    assert state(workshop) == before
    read = hourly.read(PRICES)
    hourly.adopt(cw.File("long.toml", b'extends = "hourly"\n[calendar]\nday_hours = 12\n'))
    with pytest.raises(cw.Refusal, match="Read it again"):
        hourly.store(read)


@pytest.mark.parametrize("path", ["/bench/", "/items/", "/api/items/"])
def test_an_endless_number_in_a_path_is_refused(client, path):
    assert client.get(path + "9" * 5000).status_code == 414
    assert 400 <= client.get(path + "9" * 100).status_code < 500


def test_helpers_go_on_after_an_answer_from_any_front_end(workshop):
    workshop.do(c.Start(who="Brand", name="dagger", assistants=["Isolde"]))
    workshop.do(c.Start(who="Isolde", name="light broad arrow"))
    workshop.do(c.EditCharacter(who="Brand", real_dice=True))
    done = workshop.do(c.Work(choices=cw.Choices(fast=0)))
    while done.prompts:
        done = workshop.do(c.Answer(who="Brand", answer="virtual"))
    assert [who(workshop, name).jobs for name in ("Brand", "Isolde")] == [[], []]


def test_the_limit_on_rolled_hours_is_for_the_whole_command(hourly):
    hourly.do(c.AddSource(name="Wood"))
    for name in ("Mira", "Tobin"):
        hourly.do(c.Gather(who=name, source="Wood", hours=60_000, choices=cw.Choices(bad_thing="injury")))
    with pytest.raises(cw.TooLarge, match="100,000"):
        hourly.do(c.Work(hours=60_000))
    assert "100,000" in hourly.do(c.Work(seed=1)).waits[0]
    assert sum(who(hourly, name).hours_worked for name in ("Mira", "Tobin")) == stint.MAX_ROLLED_HOURS


def test_an_upgrade_keeps_the_old_file_and_happens_once(tmp_path):
    shutil.copy(OLD, "game.craft")
    for _ in range(2):
        cw.Campaign("game.craft").verify()
    assert sorted(p.name for p in tmp_path.iterdir()) == ["game.craft", "game.craft.format-1-backup"]
    with closing(sqlite3.connect("game.craft.format-1-backup")) as kept, closing(sqlite3.connect(OLD)) as old:
        assert list(kept.iterdump()) == list(old.iterdump())


def test_checking_or_copying_an_old_file_does_not_upgrade_it():
    shutil.copy(OLD, "game.craft")
    assert "sound" in ok("-c game.craft verify")
    ok("-c game.craft backup copy.craft")
    assert Path("game.craft").read_bytes() == OLD.read_bytes()
    with closing(sqlite3.connect("copy.craft")) as copy:
        assert copy.execute("PRAGMA user_version").fetchone() == (1,)
    shutil.copy(OLD, "a.craft.format-1-backup")
    assert "`restore` it" in refused("-c a.craft.format-1-backup status")


def test_an_upgrade_that_fails_changes_nothing(tmp_path):
    shutil.copy(OLD, "game.craft")
    with closing(sqlite3.connect("game.craft")) as file, file:
        file.execute("UPDATE records SET data = replace(data, 'Brand', 'Bland') WHERE id = 'character:1'")
    before = Path("game.craft").read_bytes()
    with pytest.raises(cw.Refusal, match="damaged"):
        cw.Campaign("game.craft")
    assert (Path("game.craft").read_bytes(), len(list(tmp_path.iterdir()))) == (before, 1)
