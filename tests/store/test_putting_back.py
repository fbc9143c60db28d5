"""Copies are checked and keep their permissions, and one can be put back without harm."""

import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from datetime import date, timedelta
from functools import partial
from pathlib import Path, PureWindowsPath

import pytest

import craftwright as cw
from craftwright import commands as c
from craftwright.app import backups
from craftwright.app.backups import backup_warning, dated_backups, keep_backup, keeping_backups
from craftwright.campaign.state.events import Inconsistent
from craftwright.store.connection import connect, file_uri
from tests.support import ENVIRONMENT, data, ok, refused, state, who

FIXTURES = Path(__file__).parent / "fixtures"
DAY, PAGE = date(2030, 1, 1), 4096
posix = pytest.mark.skipif(os.name != "posix", reason="Needs POSIX permissions.")


def play(game):
    game.do(c.BuyMaterials(who="Mira", amount=1))


def sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchone()


def zero_page(path, number):
    with path.open("r+b") as file:
        file.seek((number - 1) * PAGE)
        file.write(bytes(PAGE))


def zero_table(path, name):
    zero_page(path, *sql(path, f"SELECT rootpage FROM sqlite_master WHERE name = '{name}'"))


UNNOTICED = {
    "a page": lambda path: zero_table(path, "events_by_job"),
    "a sum": lambda path: sql(path, """UPDATE records SET data = replace(data, '"edu":1', '"edu":2')"""),
}
RUINOUS = {
    "the first page": lambda path: zero_page(path, 1),
    "the events": lambda path: zero_table(path, "events"),
    "the records": lambda path: zero_table(path, "records"),
    "half": lambda path: os.truncate(path, path.stat().st_size // 2),
    "everything": lambda path: path.write_bytes(b""),
}


@pytest.mark.parametrize("damage", UNNOTICED)
def test_damage_that_play_does_not_notice_costs_no_backup(hourly, damage):
    keep_backup(hourly.path, DAY)
    (good,) = dated_backups(hourly.path)
    saved = good.read_bytes()
    UNNOTICED[damage](hourly.path)
    for day in range(9):
        play(hourly)
        with pytest.raises(cw.Refusal, match="damaged"):
            keep_backup(hourly.path, DAY + timedelta(day))
    for where in ((), ("copy.craft",)):
        with pytest.raises(cw.Refusal, match="damaged"):
            hourly.backup(*where)
    assert (dated_backups(hourly.path), good.read_bytes()) == ([good], saved)
    assert not Path("copy.craft").exists()
    assert f'restore "{good}" "{hourly.path}" --replace' in str(backup_warning(hourly.path))
    shutil.copy(good, hourly.path)
    assert backup_warning(hourly.path, check_again=True) is None


def test_the_days_backup_follows_the_days_play(hourly, monkeypatch):
    monkeypatch.setattr(backups, "REFRESH_SECONDS", 3_600)
    with keeping_backups(lambda: [hourly.path]):
        assert len(dated_backups(hourly.path)) == 1
        play(hourly)
    assert state(cw.Campaign(dated_backups(hourly.path)[0])) == state(hourly)


def test_a_server_that_runs_out_of_time_as_it_stops_leaves_the_rest_for_its_next_run(hourly, monkeypatch):
    monkeypatch.setattr(backups, "_SECONDS_AT_END", -1)
    paths, late = [], Path(shutil.copy(hourly.path, "late.craft"))
    with keeping_backups(lambda: paths):
        paths += [hourly.path, late]
    assert [len(dated_backups(path)) for path in paths] == [1, 0]
    with keeping_backups(lambda: [late]):
        assert len(dated_backups(late)) == 1


def test_the_days_backup_is_not_lost_to_an_earlier_one_that_is_put_back(hourly):
    hourly.backup("old.craft")
    play(hourly)
    later = state(hourly)
    keep_backup(hourly.path, DAY)
    shutil.copy("old.craft", hourly.path)
    keep_backup(hourly.path, DAY)
    assert [state(cw.Campaign(each)) for each in dated_backups(hourly.path)] == [state(hourly), later]


@pytest.mark.parametrize("kind", ["backup", "export"])
def test_replacing_keeps_the_old_file_and_undo_goes_on_from_the_backup(hourly, kind):
    first = state(hourly)
    play(hourly)
    second = state(hourly)
    getattr(hourly, kind)("copy")
    play(hourly)
    third = state(hourly)
    cw.Campaign.restore("copy", hourly.path, replace=True)
    (kept,) = Path().glob("hourly.craft.replaced-*")
    assert (state(hourly), state(cw.Campaign(kept))) == (second, third)
    hourly.do(c.Undo())
    assert state(hourly) == first
    hourly.verify()
    hourly.export("again.json")
    assert cw.Campaign.restore("again.json", "again.craft").export_text() == hourly.export_text()


@pytest.mark.parametrize("damage", UNNOTICED | RUINOUS)
def test_a_damaged_file_can_be_replaced(hourly, damage):
    hourly.backup("old.craft")
    before = state(hourly)
    play(hourly)
    last = hourly.log().events[-1].seq
    (UNNOTICED | RUINOUS)[damage](hourly.path)
    size = hourly.path.stat().st_size
    kept = backups.put_back("old.craft", hourly.path)
    assert (state(hourly), kept.stat().st_size) == (before, size)
    assert hourly.log().events[-1].seq > last
    hourly.verify()


def test_a_wrong_backup_or_a_wrong_file_is_refused_and_changes_nothing(hourly, workshop):
    hourly.backup("good.craft")
    zero_table(Path(shutil.copy("good.craft", "bad.craft")), "events_by_job")
    Path("notes.txt").write_text("Dear diary", encoding="utf-8")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    for source, target, words in [
        ("bad.craft", hourly.path, "bad.craft is damaged"),
        (workshop.path, hourly.path, "another campaign"),
        (hourly.path, hourly.path, "itself"),
        ("missing.craft", hourly.path, "missing.craft"),
        ("good.craft", "notes.txt", "not a Craftwright campaign"),
    ]:
        with pytest.raises(cw.Refusal, match=words):
            cw.Campaign.restore(source, target, replace=True)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_no_write_is_lost_or_torn_when_a_backup_is_put_back_under_busy_writers(hourly):
    hourly.backup("old.craft")
    script = (
        "import sys, craftwright as cw\ng = cw.Campaign(sys.argv[1])\n"
        "for _ in range(40): print(g.do(cw.commands.BuyMaterials(who='Mira', amount=1)).command, flush=True)"
    )
    command = [sys.executable, "-c", script, hourly.path]
    writers = [subprocess.Popen(command, env=ENVIRONMENT, stdout=subprocess.PIPE) for _ in range(2)]
    numbers = [writer.stdout.readline().strip() for writer in writers]
    kept = [cw.Campaign(backups.put_back("old.craft", hourly.path)) for _ in range(3)]
    numbers += [number for writer in writers for number in writer.communicate()[0].split()]
    assert len(set(numbers)) == 80
    assert sum(who(each, "Mira").materials - 300 for each in (*kept, hourly) if each.verify()) == 80


def by_hand(backup, path):
    shutil.copy(backup, path)


@pytest.mark.parametrize("put_back", [backups.put_back, by_hand])
def test_no_number_is_given_twice_and_the_feed_skips_nothing(hourly, put_back):
    def more_play(game):
        game.do(c.AddCharacter(name="Eve", edu=0, dex=0))
        game.do(c.Start(who="Mira", name="bow", price=100))
        return who(game, "Eve").id, who(game, "Mira").jobs[0].id, game.version

    hourly.backup("old.craft")
    early = hourly.events().last
    lost = more_play(hourly)
    late = hourly.events().last
    put_back("old.craft", hourly.path)
    game = cw.Campaign(hourly.path)
    assert not set(lost) & set(more_play(game))
    for _ in range(5):
        play(game)
    for after in range(early + 1, late + 1):
        with pytest.raises(cw.Refusal, match="start again from 0"):
            game.events(after)
    kinds = [event.kind for event in game.events(early).events]
    assert (kinds[0], kinds.count("restore"), len(kinds)) == ("restore", 1, 8)
    assert game.check(c.Work(who="Mira", job=lost[1])) is not None
    game.verify()


@posix
@pytest.mark.parametrize("mode", [0o600, 0o660])
def test_every_copy_keeps_the_originals_permissions(mode):
    path = Path(shutil.copy(FIXTURES / "v1/hourly.craft", "game.craft"))
    path.chmod(mode)
    for line in ("backup as-it-was.craft", "status", "backup new.craft", "export out.json"):
        ok(f"-c game.craft {line}")
    ok("restore out.json a.craft")
    ok("restore new.craft b.craft")
    keep_backup(path, DAY)
    cw.Campaign(path).events()
    backups.put_back(FIXTURES / "v1/hourly.craft", path)
    modes = [each.stat().st_mode & 0o777 for each in Path().rglob("*") if each.is_file()]
    assert modes == [mode] * 10
    assert Path("game.craft.backups").stat().st_mode & 0o007 == 0


@pytest.mark.parametrize("version", [2, 3])
def test_rules_edited_in_an_export_stay_in_that_campaign(hourly, version):
    hourly.do(c.Start(who="Mira", name="bow", price=100))
    export, usual = json.loads(hourly.export_text()), hourly.rules.attempt_cost
    text = json.dumps(export | {"version": version})
    assert f'"attempt_cost": {usual}' in text
    edited = text.replace(f'"attempt_cost": {usual}', '"attempt_cost": 7')
    other = cw.Campaign.restore(cw.File("edited.json", edited.encode()), "other.craft")
    assert (other.rules.attempt_cost, hourly.rules.attempt_cost) == (7, usual)
    assert who(other, "Mira").jobs[0].mean_cost_left > who(hourly, "Mira").jobs[0].mean_cost_left
    other.verify()


def test_rules_edited_in_the_file_itself_are_refused_and_reach_no_other_campaign(hourly):
    usual = hourly.rules.attempt_cost
    hourly.backup("other.craft")
    sql(
        "other.craft",
        f"""UPDATE records SET data = replace(data, 'attempt_cost":{usual}', 'attempt_cost":7')""",
    )
    assert "damaged" in refused("-c other.craft status")
    assert hourly.rules.attempt_cost == usual


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_work_that_was_undone_in_the_first_release_does_not_stop_later_undos(version):
    """In 0.1.0: open a downtime, `work --real`, close it, and twice work with dice and undo.

    The second file is the first after 0.2.0 has opened it.
    """
    game = cw.Campaign(shutil.copy(FIXTURES / version / "undone-waits.craft", "game.craft"))
    before = state(game)
    game.do(c.Redo())
    for _ in range(6):
        game.do(c.Undo())
    assert game.status().characters == []
    for _ in range(5):
        game.do(c.Redo())
    assert state(game) == before
    game.verify()


def test_a_fault_of_the_program_does_not_call_a_sound_file_damaged(hourly):
    with pytest.raises(cw.Refusal, match="the campaign is sound"), hourly.view():
        raise Inconsistent("job:1 is not as the event found it")


@posix
def test_a_path_on_a_windows_share_is_one_that_sqlite_takes(hourly):
    assert file_uri(PureWindowsPath(r"\\nas\games\a b.craft")) == "file:////nas/games/a%20b.craft"
    assert file_uri(PureWindowsPath(r"C:\games\a.craft")) == "file:///C:/games/a.craft"
    as_a_share = PureWindowsPath(f"/{hourly.path}")
    with closing(sqlite3.connect(f"{file_uri(as_a_share)}?mode=ro", uri=True)) as connection:
        assert connection.execute("SELECT count(*) FROM entries").fetchone()[0]
    with pytest.raises(cw.Refusal, match="cannot be opened"):
        connect(Path("no/such/folder.craft"))


def test_the_command_line_warns_of_damage_and_its_remedy_works(hourly):
    keep_backup(hourly.path, DAY)
    UNNOTICED["a sum"](hourly.path)
    assert "damaged" in refused("-c hourly.craft backup")
    assert "backups have stopped" in ok("-c hourly.craft status")
    remedy = data("-c hourly.craft status")["backup_warning"].partition("run: craftwright ")[2]
    assert "add --replace" in refused(remedy.removesuffix("--replace"))
    assert Path(data(remedy)["kept"]).parent == hourly.path.parent
    assert data("-c hourly.craft status")["backup_warning"] is None


def test_replacing_a_campaign_that_is_not_there_is_refused(hourly):
    hourly.backup("copy.craft")
    assert "no campaign at typo.craft" in refused("restore copy.craft typo.craft --replace")
    assert not Path("typo.craft").exists()


@posix
def test_closing_the_servers_terminal_makes_a_last_backup(hourly):
    line = [
        sys.executable,
        "-m",
        "craftwright",
        "-c",
        str(hourly.path),
        "serve",
        "--port",
        "0",
        "--no-browser",
    ]
    hear_hangups = partial(signal.signal, signal.SIGHUP, signal.SIG_DFL)
    with subprocess.Popen(line, env=ENVIRONMENT, stdout=subprocess.PIPE, preexec_fn=hear_hangups) as server:
        next(said for said in server.stdout if b"Ctrl-C" in said)
        play(hourly)
        server.send_signal(signal.SIGHUP)
        assert server.wait(60) == 0
    assert state(cw.Campaign(dated_backups(hourly.path)[0])) == state(hourly)


def test_a_backup_that_fails_for_another_reason_does_not_call_the_file_damaged(hourly, workshop):
    Path("hourly.craft.backups").touch()
    sql(workshop.path, "PRAGMA user_version = 99")
    for path in (hourly.path, workshop.path):
        with pytest.raises(cw.Refusal):
            keep_backup(path, DAY)
        assert "could not be backed up" in str(backup_warning(path))
        assert "damaged" not in str(backup_warning(path)).replace(str(path.parent), "")


def test_a_running_server_refreshes_the_days_backup(hourly, monkeypatch):
    refreshed = threading.Event()

    def keep_and_tell(path, today):
        keep_backup(path, today)
        refreshed.set()

    monkeypatch.setattr(backups, "REFRESH_SECONDS", 0.01)
    monkeypatch.setattr(backups, "keep_backup", keep_and_tell)
    with keeping_backups(lambda: [hourly.path]):
        refreshed.clear()
        play(hourly)
        assert refreshed.wait(60)
        assert state(cw.Campaign(dated_backups(hourly.path)[0])) == state(hourly)
