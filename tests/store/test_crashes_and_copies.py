import json
import os
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date
from http.client import HTTPConnection
from pathlib import Path

import pytest

import craftwright as cw
from craftwright import commands as c
from craftwright.store import archive
from craftwright.store.tables import Tables
from tests.support import CRAFTWRIGHT, ENVIRONMENT, data, ok, refused, state, who

pytestmark = pytest.mark.skipif(os.name != "posix", reason="Needs POSIX signals, limits and locks.")

PAGE = 4096
KILLED_AS_THE_FILE_GROWS = """
import os, resource, signal, sys, craftwright as cw
game, room = cw.Campaign(sys.argv[1]), os.path.getsize(sys.argv[1]) + 8192
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
game.do(cw.commands.Work(who="Mira", hours=200))
"""


@pytest.fixture
def game(hourly):
    """A campaign with a long job, and `old.craft`, a backup from before the job began."""
    hourly.backup("old.craft")
    hourly.do(c.Adjust(who="Mira", materials="+100000", reason="a windfall"))
    hourly.do(c.Start(who="Mira", name="ship", price=10**6, choices={"bad_thing": "injury"}))
    hourly.do(c.Work(who="Mira", hours=60))
    return hourly


def crash(campaign):
    """Kill `work` in the middle of its commit, and return the journal."""
    work = subprocess.run([sys.executable, "-c", KILLED_AS_THE_FILE_GROWS, campaign.path], env=ENVIRONMENT)
    assert work.returncode == -signal.SIGXFSZ
    return Path(f"{campaign.path}-journal")


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def spawn(campaign, line):
    command = [*CRAFTWRIGHT, "-c", campaign.path, *line.split()]
    return subprocess.Popen(
        command, env=ENVIRONMENT, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8"
    )


def test_a_commit_cut_short_at_any_page_gives_the_old_state(game):
    before, old = state(game), game.path.read_bytes()
    journal = crash(game)
    torn, saved = game.path.read_bytes(), journal.read_bytes()
    for written in range(0, len(torn) + 1, PAGE):
        if torn[written - PAGE : written] != old[written - PAGE : written] or not written:
            game.path.write_bytes(torn[:written] + old[written:])
            journal.write_bytes(saved)
            assert state(game) == before
            assert game.path.read_bytes() == old


@pytest.mark.parametrize("put_back", [shutil.copy, shutil.move])
def test_a_backup_put_over_a_crashed_file_is_kept_whole(game, put_back, caplog):
    backup = Path("old.craft").read_bytes()
    saved = crash(game).read_bytes()
    put_back("old.craft", game.path)
    assert who(game, "Mira").materials == 300
    assert (game.path.read_bytes(), files()["hourly.craft-journal-kept"]) == (backup, saved)
    assert "hourly.craft-journal-kept" in caplog.text


@pytest.mark.parametrize("put_back", [False, True])
def test_many_writers_meet_one_crash_and_lose_nothing(game, put_back):
    materials = 300 if put_back else who(game, "Mira").materials
    crash(game)
    if put_back:
        shutil.copy("old.craft", game.path)
    writers = [spawn(game, "buy Mira --materials 1") for _ in range(3)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: cw.Campaign(game.path).do(c.BuyMaterials(who="Mira", amount=1)), range(4)))
    assert [(writer.communicate() and writer.returncode) for writer in writers] == [0] * 3
    assert (who(game, "Mira").materials, game.verify().commands > 7) == (materials + 7, True)
    assert set(files()) - {"hourly.craft-journal-kept"} == {"hourly.craft", "old.craft"}


def test_a_newer_file_is_not_ruined_by_a_journal_either(game):
    with closing(sqlite3.connect("old.craft")) as newer:
        newer.execute("PRAGMA user_version = 99")
    crash(game)
    shutil.copy("old.craft", game.path)
    before = files()
    assert "Upgrade Craftwright" in refused(f"-c {game.path} status")
    assert files() == before


def test_a_journal_is_found_through_a_symbolic_link(game):
    Path("link.craft").symlink_to(game.path)
    crash(game)
    shutil.copy("old.craft", game.path)
    assert cw.Campaign("link.craft").verify().commands == 3


@pytest.mark.parametrize(
    "line",
    ["new {} --rules workshop", "restore old.craft {}", "restore old.json {}", "-c old.craft backup {}"],
)
def test_a_new_file_under_a_crashed_name_is_sound_and_the_moved_file_can_still_be_mended(game, line):
    before = state(game)
    ok("-c old.craft export old.json")
    crash(game)
    game.path.rename("moved.craft")
    ok(line.format(game.path))
    ok(f"-c {game.path} verify")
    Path("hourly.craft-journal-kept").rename("moved.craft-journal")
    assert state(cw.Campaign("moved.craft")) == before


def test_a_refused_new_leaves_a_crashed_file_its_journal(game):
    crash(game)
    before = files()
    refused(f"new {game.path} --rules hourly")
    assert files() == before


def test_restore_honours_the_journal_of_its_source_and_changes_neither(game):
    expected = state(game)
    crash(game)
    before = files()
    assert state(cw.Campaign.restore(game.path, "new.craft")) == expected
    assert before.items() < files().items()


def test_backups_are_dated_and_never_overwrite(hourly):
    made = [Path(data(f"-c {hourly.path} backup")["file"]) for _ in range(2)]
    assert made == [hourly.path.with_name(f"hourly-{date.today()}{n}.craft") for n in ("", "-2")]
    assert state(cw.Campaign(made[1])) == state(hourly)
    for taken in (made[0], hourly.path):
        assert "never overwritten" in refused(f"-c {hourly.path} backup {taken}")
    assert state(cw.Campaign.restore(cw.File("b", hourly.backup()), "new.craft")) == state(hourly)


@pytest.mark.parametrize("length", [50, 200, 9000, -PAGE, -100])
def test_a_cut_off_backup_is_refused_by_its_own_name(hourly, length):
    Path("cut.craft").write_bytes(cut := hourly.backup()[:length])
    for source in ("cut.craft", cw.File("cut.craft", cut)):
        with pytest.raises(cw.Refusal, match=r"^cut\.craft is (damaged|not a)"):
            cw.Campaign.restore(source, "new.craft")
    assert set(files()) == {"cut.craft", "hourly.craft"}


def test_a_backup_that_does_not_add_up_is_not_restored(hourly):
    forged = hourly.backup().replace(b'"coin":500', b'"coin":501')
    with pytest.raises(cw.Refusal, match=r"b\.craft is damaged"):
        cw.Campaign.restore(cw.File("b.craft", forged), "new.craft")


def test_an_export_of_the_first_release_is_replaced_only_by_a_copy_that_continues_it():
    old = Path(__file__).parent / "fixtures/v1/hourly-export.json"
    game, text = cw.Campaign.restore(old, "game.craft"), old.read_text(encoding="utf-8")
    later = '\n{"command":999,"time":"2027-01-02","summary":"More."}\n],\n"records"'
    assert text.count('\n],\n"records"') == 1
    Path("out.json").write_text(text.replace('\n],\n"records"', later), encoding="utf-8")
    assert "that this copy of the campaign lacks" in refused("-c game.craft export out.json")
    shutil.copy(old, "out.json")
    game.export("out.json")
    assert json.loads(Path("out.json").read_bytes())["version"] == 3


def test_an_export_is_replaced_only_by_a_copy_that_continues_it(hourly):
    older, diverged = (cw.Campaign.restore(hourly.path, name) for name in ("older.craft", "other.craft"))
    for campaign, amounts in ((hourly, [1, 5]), (diverged, [2, 5, 7])):
        for amount in amounts:
            campaign.do(c.BuyMaterials(who="Mira", amount=amount))
    text = hourly.export_text()
    Path("out.json").write_text(text, encoding="utf-8")
    for campaign in (older, diverged):
        assert "that this copy of the campaign lacks" in refused(f"-c {campaign.path} export out.json")
    assert Path("out.json").read_text(encoding="utf-8") == text
    hourly.do(c.Undo())
    hourly.export("out.json")
    assert json.loads(Path("out.json").read_bytes())["records"] == state(hourly)


def test_a_wait_for_the_lock_says_so_and_obeys_ctrl_c(hourly):
    with closing(sqlite3.connect(hourly.path, isolation_level=None)) as rival:
        rival.execute("BEGIN EXCLUSIVE")
        stopped, patient = (spawn(hourly, f"buy Mira --materials {n}") for n in (1, 2))
        for process in (stopped, patient):
            assert "Waiting for another program" in process.stderr.readline()
        stopped.send_signal(signal.SIGINT)
        assert (stopped.communicate(timeout=60)[1], stopped.returncode) == ("", 130)
    assert (patient.communicate()[1], patient.returncode) == ("", 0)
    assert who(hourly, "Mira").materials == 302


def test_a_server_that_waits_for_the_lock_obeys_ctrl_c(hourly):
    with spawn(hourly, "serve --port 0") as server, closing(sqlite3.connect(hourly.path)) as rival:
        address = re.search(r"127\.0\.0\.1:\d+", server.stdout.readline())[0]
        rival.execute("BEGIN EXCLUSIVE")
        with closing(HTTPConnection(address)) as page:
            page.request("GET", "/api/items")
            assert "Waiting for another program" in server.stderr.readline()
            server.send_signal(signal.SIGINT)
            assert b"still in use" in page.getresponse().read()
        assert (server.communicate(timeout=60)[1], server.returncode) == ("", 0)


def is_free(path, statement):
    """Whether another process can have this lock at once."""
    script = f"import sqlite3; sqlite3.connect({str(path)!r}, timeout=0).execute({statement!r})"
    return not subprocess.run([sys.executable, "-c", script], capture_output=True).returncode


@pytest.mark.parametrize(
    ("read", "owner", "step"),
    [
        (cw.Campaign.verify, Tables, "count_events"),
        (cw.Campaign.export_text, archive, "export_lines"),
        (cw.Campaign.ledger, Tables, "log"),
        (cw.Campaign.money, Tables, "log"),
    ],
)
def test_a_long_read_holds_no_lock(hourly, monkeypatch, read, owner, step):
    real, free = getattr(owner, step), []

    def watched(*args, **options):
        free.append(is_free(hourly.path, "BEGIN EXCLUSIVE"))
        return real(*args, **options)

    monkeypatch.setattr(owner, step, watched)
    read(hourly)
    assert free == [True]


def test_a_long_write_lets_readers_in_until_it_commits(game, monkeypatch):
    real, free = Tables.append, []

    def watched(book, *args):
        book.connection.execute("PRAGMA cache_size = 2")  # So that this write is larger than the cache.
        real(book, *args)
        free.append(is_free(game.path, "SELECT * FROM entries"))

    monkeypatch.setattr(Tables, "append", watched)
    game.do(c.Work(who="Mira", hours=200))
    assert free == [True]


def test_copying_a_campaign_does_not_drop_another_threads_lock(hourly):
    with hourly.view():
        copying = threading.Thread(target=cw.Campaign.restore, args=(hourly.path, "new.craft"))
        copying.start()
        copying.join()
        with pytest.raises(cw.Refusal, match="never overwritten"):
            hourly.export(hourly.path)
        assert not is_free(hourly.path, "BEGIN EXCLUSIVE")
    assert state(cw.Campaign("new.craft")) == state(hourly)
