"""Uploads and commands that turn out long leave the server for a worker, and hold up no other group."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import craftwright as cw
from craftwright import commands as c
from craftwright.app.background.worker_pool import Asker, Busy, WorkerPool, WorkLimits
from craftwright.app.background.workers import asking, running_workers
from craftwright.app.server import seats as seats_module
from craftwright.app.server.folder import CampaignFolder
from craftwright.app.server.seats import Seats
from craftwright.core.errors import TooLarge
from craftwright.web import backups as backups_page
from tests.support import state
from tests.web.serving import client_for

NO_WORKERS_FREE = WorkLimits(requests=0)
LONG_WORK = c.Work(who="Mira", hours=400, seed=1)
PACK = b'extends = "hourly"\nname = "Ours"\n[articles.Gewgaw]\nprice = 5\n'


@pytest.fixture
def gathering(hourly, monkeypatch):
    """A campaign with a long job, on a server where only the number of steps makes work long."""
    monkeypatch.setattr("craftwright.app.background.workers._BRIEF_SECONDS", -1)
    hourly.do(c.OpenDowntime(days=300))
    hourly.do(c.AddSource(name="Driftwood"))
    hourly.do(c.Gather(who="Mira", source="Driftwood", hours=500, choices=cw.Choices(bad_thing="injury")))
    return hourly


def test_long_commands_come_out_the_same_from_a_worker(gathering):
    gathering.backup("alone.craft")
    alone = cw.Campaign("alone.craft")
    with running_workers():
        for command in (LONG_WORK, c.Undo(), c.Redo()):
            expected = alone.do(command), alone.report()
            with asking(Asker("group")):
                assert (gathering.do(command), gathering.report()) == expected
    assert state(gathering) == state(alone)
    gathering.verify()


def test_only_long_work_needs_a_worker(gathering):
    with running_workers(NO_WORKERS_FREE), asking(Asker("group")):
        gathering.do(c.Work(who="Mira", hours=8, seed=1))
        before = gathering.version
        with pytest.raises(Busy):
            gathering.do(LONG_WORK)
    assert gathering.version == before


def test_uploads_and_downloads_are_checked_by_workers(hourly):
    client, _ = client_for(hourly)
    export = hourly.export_text().encode()

    def answers():
        return [
            client.post("/upload/backup", files={"file": ("game.json", export)}),
            client.get("/desk/backup"),
            client.post("/upload/pack", files={"pack": ("ours.toml", PACK)}),
            client.post("/api/upload/pack", files={"pack": ("ours.toml", PACK)}),
        ]

    with running_workers(NO_WORKERS_FREE):
        assert all("Too much is being worked out" in answer.text for answer in answers())
    with running_workers():
        assert [answer.status_code for answer in answers()] == [200] * 4
        refused = client.post("/upload/backup", files={"file": ("game.json", export[:-99])})
    assert "game.json is not a whole Craftwright export" in refused.text
    assert hourly.pack.name == "Ours"


def _hold_first_check(monkeypatch, module):
    """Make the first check of an upload wait. Return an event for its start, and one that lets it end."""
    began, may_end, check = threading.Event(), threading.Event(), module.sound_file

    def held(source):
        if not began.is_set():
            began.set()
            assert may_end.wait(10)
        return check(source)

    monkeypatch.setattr(module, "sound_file", held)
    return began, may_end


def test_a_campaign_can_be_started_while_another_moves_in(hourly, tmp_path, monkeypatch):
    seats = Seats(CampaignFolder(tmp_path / "club"))
    mover, founder = (seats.invite().seats[0] for _ in range(2))
    began, may_end = _hold_first_check(monkeypatch, seats_module)
    with ThreadPoolExecutor() as threads:
        moving = threads.submit(seats.receive, mover, cw.File("game.craft", hourly.backup()))
        assert began.wait(10)
        started = seats.start(founder, "Newcomers", "hourly")
        may_end.set()
        assert sorted([moving.result().slug, started.slug]) == seats.folder.slugs()


def test_two_groups_put_backups_back_at_once(tmp_path, monkeypatch):
    folder = CampaignFolder(tmp_path / "club")
    slow, quick = (folder.create(name, "hourly") for name in ("Slow", "Quick"))
    client, _ = client_for(folder)
    began, may_end = _hold_first_check(monkeypatch, backups_page)

    def put_back(slug):
        files = {"file": ("game.craft", folder.campaign(slug).backup())}
        return client.post(f"/c/{slug}/upload/backup", files=files, follow_redirects=False).status_code

    with ThreadPoolExecutor() as threads:
        first = threads.submit(put_back, slow)
        assert began.wait(10)
        assert put_back(quick) == 303
        may_end.set()
        assert first.result() == 303


def _after_the_first_run(monkeypatch, then):
    """Let a worker store a command, but lose its answer. `then` is given a way to run it again."""
    run = WorkerPool.run

    def lose_the_answer(pool, work, asker):
        run(pool, work, asker)
        return then(lambda: run(pool, work, asker))

    monkeypatch.setattr(WorkerPool, "run", lose_the_answer)


@pytest.mark.parametrize("request_id", [None, "tap"])
def test_a_worker_that_runs_twice_acts_once_and_is_no_repeat(gathering, monkeypatch, request_id):
    _after_the_first_run(monkeypatch, lambda again: again())
    before = gathering.version
    with running_workers(), asking(Asker("group")):
        done, is_repeat = gathering.do_once(LONG_WORK, request_id)
    assert done.lines and not is_repeat
    assert gathering.version == before + 1


def test_a_repeat_of_a_long_command_is_known_wherever_it_is_answered(gathering):
    with running_workers(), asking(Asker("group")):
        done, _ = gathering.do_once(LONG_WORK, "tap")
        assert gathering.do_once(LONG_WORK, "tap") == (done, True)
    assert gathering.do_once(LONG_WORK, "tap") == (done, True)


def test_a_worker_stopped_after_storing_is_reported_as_done(gathering, monkeypatch):
    def stop(again):
        raise TooLarge("It was stopped.", "Ask for less.")

    gathering.backup("alone.craft")
    expected = cw.Campaign("alone.craft").do(LONG_WORK)
    _after_the_first_run(monkeypatch, stop)
    with running_workers(), asking(Asker("group")):
        done, is_repeat = gathering.do_once(LONG_WORK, None)
    assert (done.command, done.summary, is_repeat) == (expected.command, expected.summary, False)


def test_the_server_itself_stores_no_long_command_import_or_pack(gathering, monkeypatch):
    client, _ = client_for(gathering)
    prices = {"files": ("prices.csv", b"Item,Price\nLadle,4 cp\n")}
    monkeypatch.delattr("craftwright.store.tables.Tables.append")
    with running_workers():
        answers = [
            client.post("/api/commands/work", json={"who": "Mira", "hours": 400}),
            client.post("/api/upload/import", files=prices),
            client.post("/api/upload/pack", files={"pack": ("ours.toml", PACK)}),
        ]
    assert [answer.status_code for answer in answers] == [200] * 3
    assert gathering.pack.listed("Ladle") and gathering.pack.listed("Gewgaw")
