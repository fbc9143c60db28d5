import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

import craftwright as cw
from craftwright import commands as c
from tests.support import CRAFTWRIGHT, ENVIRONMENT, data, ok, refused, state, who

FIXTURES = Path(__file__).parent / "fixtures"
posix = pytest.mark.skipif(os.name != "posix", reason="Needs POSIX signals and limits.")


def sql(path, statement):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(statement)


def spawn(campaign, line, **options):
    return subprocess.Popen(
        [*CRAFTWRIGHT, "-c", campaign.path, *line.split()],
        env=ENVIRONMENT,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        **options,
    )


@pytest.fixture
def long_job(hourly):
    hourly.do(c.Adjust(who="Mira", materials="+100000", reason="a windfall"))
    hourly.do(c.Start(who="Mira", name="ship", price=10**6, choices={"bad_thing": "injury"}))
    return hourly


@posix
@pytest.mark.parametrize("sign", ["SIGKILL", "SIGINT"])
def test_a_process_stopped_as_it_writes_leaves_the_old_state_or_the_new(long_job, sign):
    journal, caught = Path(f"{long_job.path}-journal"), 0
    for pause in (0, 0.05, 0.15):
        hours = who(long_job, "Mira").hours_worked
        with spawn(long_job, "work Mira --hours 4000") as process:
            while process.poll() is None and not (journal.exists() and journal.stat().st_size):
                time.sleep(0.001)
            time.sleep(pause)
            caught += journal.exists()
            process.send_signal(getattr(signal, sign))
            assert "Traceback" not in process.stderr.read()
        assert who(cw.Campaign(long_job.path), "Mira").hours_worked in (hours, hours + 4000)
    assert caught
    assert long_job.verify()


@posix
def test_a_full_disk_changes_nothing(long_job):
    import resource

    before, room = state(long_job), long_job.path.stat().st_size + 8192
    with spawn(
        long_job,
        "work Mira --hours 500",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    ) as process:
        assert "Check that the disk has room" in process.stderr.read()
    assert (process.returncode, state(long_job)) == (1, before)
    assert long_job.verify()


def test_many_processes_write_at_once_and_lose_nothing(long_job):
    script = (
        "import sys, craftwright as cw\ng = cw.Campaign(sys.argv[1])\n"
        "for _ in range(15): g.do(cw.commands.Work(who='Mira', hours=1)); g.status(forecasts=False)"
    )
    writers = [
        subprocess.Popen([sys.executable, "-c", script, long_job.path], env=ENVIRONMENT) for _ in range(6)
    ]
    assert [writer.wait() for writer in writers] == [0] * 6
    assert who(long_job, "Mira").hours_worked == 90
    assert long_job.verify()


@pytest.mark.synced
def test_a_commit_is_synced_and_leaves_one_file_that_is_a_full_backup(hourly, tmp_path):
    hourly.do(c.BuyMaterials(who="Mira", amount=7))
    with hourly.view() as view:
        pragmas = [
            view.storage.connection.execute(f"PRAGMA {name}").fetchone()[0]
            for name in ("synchronous", "journal_mode")
        ]
    assert (pragmas, list(tmp_path.iterdir())) == ([3, "delete"], [hourly.path])
    assert state(cw.Campaign(shutil.copy(hourly.path, "copy.craft"))) == state(hourly)


def test_the_log_is_append_only(hourly):
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        sql(hourly.path, "DELETE FROM events")


def overwrite(path, at, data):
    with path.open("r+b") as file:
        file.seek(at)
        file.write(data)


SPOILERS = {
    "newer": (lambda path: sql(path, "PRAGMA user_version = 4"), "Upgrade Craftwright"),
    "foreign": (
        lambda path: (path.unlink(), sql(path, "CREATE TABLE notes (text)")),
        "not a Craftwright campaign",
    ),
    "text": (lambda path: path.write_text("Dear diary" * 200), "not a Craftwright campaign"),
    "empty": (lambda path: path.write_bytes(b""), "not a Craftwright campaign"),
    "truncated": (lambda path: os.truncate(path, path.stat().st_size // 2), "damaged"),
    "overwritten": (lambda path: overwrite(path, 8192, b"\xff" * 4096), "damaged"),
    "garbled record": (
        lambda path: sql(path, "UPDATE records SET data = '{' WHERE id = 'character:1'"),
        "damaged",
    ),
    "lost record": (lambda path: sql(path, "DELETE FROM records WHERE id = 'rules'"), "damaged"),
}


@pytest.mark.parametrize("name", SPOILERS)
def test_a_newer_foreign_or_damaged_file_is_refused_untouched(hourly, name):
    spoil, words = SPOILERS[name]
    spoil(hourly.path)
    before = hourly.path.read_bytes()
    for line in ("status", "character add Wren --edu 1 --dex 1", "verify"):
        assert words in refused(f"-c {hourly.path} {line}")
    assert hourly.path.read_bytes() == before


def test_verify_notices_a_state_that_the_log_does_not_give(hourly):
    sql(hourly.path, """UPDATE records SET data = replace(data, '"coin":500', '"coin":501')""")
    assert "character:1" in refused(f"-c {hourly.path} verify")


def test_a_mistyped_path_creates_nothing(tmp_path):
    for line in (
        "-c nope.craft status",
        "-c nope.craft character add A --edu 1 --dex 1",
        "new no/such/x.craft --rules hourly",
        "new x.craft --rules hourlee",
        "restore nope.json x.craft",
    ):
        refused(line)
    assert list(tmp_path.iterdir()) == []


def test_nothing_is_overwritten_but_an_earlier_export_of_the_same_campaign(hourly, workshop):
    ok(f"-c {hourly.path} export out.json")
    ok(f"-c {hourly.path} export out.json")
    before = workshop.path.read_bytes()
    for line in (
        f"new {workshop.path} --rules hourly",
        f"restore out.json {workshop.path}",
        f"-c {workshop.path} export {workshop.path}",
        f"-c {workshop.path} export out.json",
        f"-c {hourly.path} ledger out.json",
    ):
        assert "never overwritten" in refused(line)
    assert workshop.path.read_bytes() == before


def test_a_restored_campaign_can_still_be_undone(long_job):
    before = state(long_job)
    long_job.do(c.Work(who="Mira", hours=5))
    long_job.export("out.json")
    restored = cw.Campaign.restore("out.json", "new.craft")
    assert restored.export_text() == long_job.export_text()
    restored.do(c.Undo())
    assert state(restored) == before


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda text: text[: len(text) // 2], "not a whole"),
        (lambda text: text.replace('"version": 3', '"version": 4'), "newer"),
        (lambda text: text.replace('"amount":500', '"amount":900'), "not what its log comes to"),
        (lambda text: text.replace('"events"', '"evens"'), "cannot be read"),
        (lambda text: "[" * 100_000, "not a whole"),
    ],
)
def test_a_spoilt_export_restores_nothing(hourly, spoil, words):
    Path("out.json").write_text(spoil(hourly.export_text()), encoding="utf-8")
    assert words in refused("restore out.json new.craft")
    assert not Path("new.craft").exists()


@pytest.mark.parametrize(("ruleset", "answer"), [("hourly", "Wren injury"), ("workshop", "Isolde 1")])
def test_a_campaign_of_format_version_1_opens_whole_and_plays_on(ruleset, answer):
    shutil.copy(FIXTURES / f"v1-{ruleset}.craft", "old.craft")
    expected = json.loads((FIXTURES / "v1-expected.json").read_text(encoding="utf-8"))[ruleset]
    assert [
        [c["name"], c["coin"], c["materials"], c["hours_worked"]]
        for c in data("-c old.craft status")["characters"]
    ] == expected["characters"]
    assert [[item["name"], item["state"]] for item in data("-c old.craft items")["items"]] == expected[
        "items"
    ]
    assert data("-c old.craft verify")["events"] == expected["events"]
    for line in (f"answer {answer}", "undo", "undo", "redo", "export old.json", "verify"):
        ok(f"-c old.craft {line}")
    ok("restore old.json new.craft")


@pytest.mark.parametrize("put_back", [shutil.copy, shutil.move])
def test_a_backup_put_back_under_an_open_campaign_is_what_it_then_uses(hourly, put_back):
    shutil.copy(hourly.path, "backup.craft")
    hourly.do(c.BuyMaterials(who="Mira", amount=7))
    put_back("backup.craft", hourly.path)
    hourly.do(c.BuyMaterials(who="Mira", amount=1))
    assert who(cw.Campaign(hourly.path), "Mira").materials == 301
