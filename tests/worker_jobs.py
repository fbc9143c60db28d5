"""Work for the tests of the workers. It is in a small module, as each worker must import it."""

import os
import time

from craftwright.app.background.workers import in_worker


def until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.01)


@in_worker
def process_id():
    return os.getpid()


@in_worker
def hold(gate):
    """Note this process in the gate's log, and wait until the gate's file exists."""
    with gate.with_suffix(".log").open("a") as log:
        print(os.getpid(), file=log)
    until(gate.exists)
    return gate.name
