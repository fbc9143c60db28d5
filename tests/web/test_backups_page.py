"""Putting a backup back at the desk, and what becomes of the players' links."""

import shutil
from datetime import date
from pathlib import Path

import pytest

import craftwright as cw
from craftwright import commands as c
from craftwright.app.backups import keep_backup
from craftwright.app.server.folder import CampaignFolder
from craftwright.app.server.tokens import Tokens
from tests.store.test_putting_back import DAY, FIXTURES, RUINOUS, UNNOTICED, play
from tests.support import state, who
from tests.web.serving import client_for, hidden, serving, submit


def bearer(token):
    return {"authorization": f"Bearer {token}"}


@pytest.mark.parametrize("damage", UNNOTICED | RUINOUS)
def test_the_gm_is_told_of_damage_and_can_mend_it_at_the_desk(hourly, damage):
    client, before = client_for(hourly)[0], state(hourly)
    keep_backup(hourly.path, DAY)
    play(hourly)
    (UNNOTICED | RUINOUS)[damage](hourly.path)
    with pytest.raises(cw.Refusal):
        keep_backup(hourly.path, DAY)
    assert "backups have stopped" in client.get("/desk").text
    assert "The backup is in place" in submit(client, "/desk/backups", "dated", backup=f"{DAY}.craft").text
    assert state(hourly) == before
    assert "backups have stopped" not in client.get("/desk").text


def test_an_uploaded_backup_is_put_back_once_however_often_the_form_is_sent(hourly, tmp_path):
    client = client_for(CampaignFolder(tmp_path))[0]
    files = {"file": ("old.craft", hourly.backup())}
    form = hidden(client.get("/c/hourly/desk/backups").text, "uploaded")
    for _ in range(2):
        play(hourly)
        assert client.post("/c/hourly/upload/backup", data=form, files=files).status_code == 200
    assert who(hourly, "Mira").materials == 301
    assert CampaignFolder(tmp_path).slugs() == ["hourly"]


def test_only_the_gm_puts_back_and_only_a_backup_that_is_listed(hourly):
    client, site = client_for(hourly, Path("keys.json"))
    keep_backup(hourly.path, DAY)
    hourly.backup("other.craft")
    for seat, backup, code in [("character:1", f"{DAY}.craft", 403), ("gm", "../other.craft", 422)]:
        headers = bearer(site.seats.token("", seat))
        assert client.post("/desk/backups", data={"backup": backup}, headers=headers).status_code == code
    assert not list(Path().glob("*.replaced-*"))


@pytest.mark.parametrize("is_released_link", [False, True])
def test_a_link_never_passes_to_the_next_character_with_that_number(is_released_link):
    game, keys = cw.Campaign(shutil.copy(FIXTURES / "v1/undone-waits.craft", "game.craft")), Path("keys.json")
    game.backup("old.craft")
    eve = c.AddCharacter(name="Eve", edu=0, dex=0)
    game.do(eve)
    if is_released_link:
        uid = state(game)["campaign"]["uid"]
        miras, eves = (Tokens(keys).token(f"character:{n} {uid} ") for n in (1, 2))
    else:
        miras, eves = (client_for(game, keys)[1].seats.token("", f"character:{n}") for n in (1, 2))
        Path(".game.craft.numbers").unlink()  # As when a whole folder is put back.
    shutil.copy("old.craft", game.path)
    game.do(eve)
    assert who(game, "Eve").id == "character:2"
    client, site = client_for(game, keys)
    assert site.seats.token("", "character:1") == miras
    tokens = miras, eves, site.seats.token("", "character:2")
    assert [client.get("/api/status", headers=bearer(t)).status_code for t in tokens] == [200, 403, 200]


def test_a_server_brings_the_days_backup_up_to_date_as_it_stops(hourly, tmp_path):
    with serving(tmp_path, "-c", hourly.path, "serve"):
        play(hourly)
    assert state(cw.Campaign(f"hourly.craft.backups/{date.today()}.craft")) == state(hourly)
