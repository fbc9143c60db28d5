"""Long work runs in other processes: with the same answers, within limits, and fairly."""

import os
import select
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

import craftwright as cw
from craftwright import commands as c
from craftwright.app.background.worker_pool import Abandoned, Asker, Busy, WorkerPool, WorkLimits
from craftwright.app.background.workers import asking, running_workers
from craftwright.app.demo import make_demos
from craftwright.app.pack_checks.balance import balance
from craftwright.core.errors import Forbidden, Refusal, TooLarge
from craftwright.core.files import File
from tests.support import ENVIRONMENT, state
from tests.worker_jobs import hold, process_id, until

ANN, BEN, CAT = Asker("Ann's"), Asker("Ben's"), Asker("Cat's")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="It uses what only Linux has.")


def pool_with(**limits):
    return closing(WorkerPool(WorkLimits(**limits)))


def starts(gate):
    """Return the id of each process that has begun to wait for this gate."""
    log = gate.with_suffix(".log")
    return list(map(int, log.read_text().split())) if log.exists() else []


def test_marked_work_moves_to_a_worker_only_when_a_server_asks():
    with asking(ANN):
        assert process_id() == os.getpid()
    with running_workers():
        assert process_id() == os.getpid()
        with asking(ANN):
            assert process_id() == process_id() != os.getpid()


def test_workers_give_the_same_answers_as_the_server_would(tmp_path):
    forge, village = make_demos(tmp_path)
    prices = File("prices.csv", b"name,price\nLadle,4 cp\n")
    questions = [
        partial(forge.rank, "Brand"),
        partial(forge.forecast, "Broadsword"),
        partial(forge.outfit, "Dagger", within="30 days"),
        partial(village.forecast, c.Start(who="Mira", name="Lantern")),
        partial(village.as_player("Mira").outfit, "Lantern", within="10 days"),
        partial(village.read, prices),
        partial(balance, forge.pack),
        *(each.status for each in (forge, village)),
        forge.money,
        forge.ledger,
        forge.verify,
        village.export_text,
    ]
    with pool_with() as pool:
        for question in questions:
            there, here = pool.run(question, ANN), question()
            assert there == here if isinstance(here, str) else there.model_dump() == here.model_dump()
    with running_workers(), asking(ANN):
        village.store(village.read(prices))
    assert village.pack.listed("Ladle")


def test_a_worker_keeps_to_the_seat_and_refuses_in_the_same_words(hourly):
    with pytest.raises(Refusal) as here:
        hourly.forecast("no such job")
    with running_workers(), asking(ANN):
        with pytest.raises(type(here.value)) as there:
            hourly.forecast("no such job")
        with pytest.raises(Forbidden):
            hourly.as_player("Mira").export_text()
    assert vars(there.value) == vars(here.value)


def test_advised_work_comes_out_the_same_and_is_stored_once(hourly):
    hourly.do(c.OpenDowntime(days=30))
    hourly.do(c.Start(who="Mira", name="bow", price=60, choices=cw.Choices(bad_thing="best")))
    hourly.backup("here.craft")
    here, work, before = cw.Campaign("here.craft"), c.Work(who="Mira", seed=3), hourly.version
    here.do(work)
    with running_workers(WorkLimits(requests=0)), asking(ANN), pytest.raises(Busy):
        hourly.do(work)
    assert hourly.version == before
    with running_workers(), asking(ANN):
        hourly.do(work)
    assert state(hourly) == state(here)


def test_work_past_its_time_is_stopped_and_the_pool_goes_on():
    with pool_with(first_try_seconds=0.05, seconds=0.2) as pool:
        with pytest.raises(TooLarge, match=r"more than 0\.2 seconds"):
            pool.run(partial(time.sleep, 60), ANN)
        pool.limits = WorkLimits()
        assert pool.run(partial(abs, -3), ANN) == 3


@on_linux
def test_a_worker_has_limited_memory_and_low_priority():
    with pool_with() as pool:
        with pytest.raises(TooLarge, match="512 MB"):
            pool.run(partial(bytearray, 600 * 2**20), ANN)
        assert pool.run(partial(os.nice, 0), ANN) == 19


def test_a_worker_that_dies_is_explained_and_replaced():
    with pool_with() as pool:
        with pytest.raises(TooLarge, match="could not finish"):
            pool.run(partial(os._exit, 1), ANN)
        assert pool.run(partial(abs, -3), ANN) == 3


@on_linux
def test_work_stops_when_its_asker_leaves(tmp_path):
    gate = tmp_path / "gate"
    with pool_with() as pool, pytest.raises(Abandoned):
        pool.run(partial(hold, gate), Asker("Ann's", lambda: bool(starts(gate))))
    assert not Path(f"/proc/{starts(gate)[0]}").exists()


def test_short_work_is_done_while_every_place_for_long_work_is_taken(tmp_path):
    gate, askers = tmp_path / "gate", [ANN, ANN, BEN, CAT]
    with ThreadPoolExecutor(4) as threads, pool_with(first_try_seconds=0.3) as pool:
        long = [threads.submit(pool.run, partial(hold, gate), asker) for asker in askers]
        until(lambda: len(starts(gate)) >= 2)
        assert [pool.run(partial(abs, -3), asker) for asker in (Asker("Dan's"), Asker("Eve's"))] == [3, 3]
        assert not any(each.done() for each in long)
        gate.touch()
        assert [each.result() for each in long] == ["gate"] * 4


def test_a_group_has_one_long_place_however_much_it_asks_for(tmp_path):
    anns, bens = tmp_path / "anns", tmp_path / "bens"
    with ThreadPoolExecutor(4) as threads, pool_with(first_try_seconds=0.05) as pool:
        flood = [threads.submit(pool.run, partial(hold, anns), ANN) for _ in range(3)]
        until(lambda: starts(anns))
        threading.Timer(0.5, bens.touch).start()
        assert pool.run(partial(hold, bens), BEN) == "bens"
        assert not any(each.done() for each in flood)
        anns.touch()
        assert [each.result() for each in flood] == ["anns"] * 3


def test_a_group_past_its_limit_is_refused_and_others_are_not(tmp_path):
    gate = tmp_path / "gate"
    with ThreadPoolExecutor(1) as threads, pool_with(requests_of_a_group=1) as pool:
        first = threads.submit(pool.run, partial(hold, gate), ANN)
        until(lambda: starts(gate))
        with pytest.raises(Busy):
            pool.run(partial(abs, -3), ANN)
        assert pool.run(partial(abs, -3), BEN) == 3
        gate.touch()
        first.result()
        assert pool.run(partial(abs, -3), ANN) == 3


@on_linux
def test_a_busy_worker_ends_when_its_server_is_killed(tmp_path):
    gate = tmp_path / "gate"
    script = (
        "import sys, functools, pathlib;"
        "from craftwright.app.background.worker_pool import Asker, WorkerPool;"
        "from tests.worker_jobs import hold;"
        "WorkerPool().run(functools.partial(hold, pathlib.Path(sys.argv[1])), Asker(''))"
    )
    root = Path(__file__).parents[2]
    with subprocess.Popen([sys.executable, "-c", script, gate], env=ENVIRONMENT, cwd=root) as server:
        try:
            until(lambda: starts(gate))
            worker = os.pidfd_open(starts(gate)[0])
        finally:
            server.kill()
    assert select.select([worker], [], [], 30)[0]
    os.close(worker)
