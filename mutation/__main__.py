"""Make a random sample of faults, one at a time, and run the tests that reach each of them.

It needs Python 3.12 or later, on Linux or macOS. docs/contributing.md says how to run it.
"""

import argparse
import gc
import os
import pkgutil
import signal
import sys
import time
from collections import Counter
from importlib import import_module

import pytest
from _pytest.runner import runtestprotocol

import craftwright
from craftwright.core.model import build_all
from mutation.faults import Fault, inject, loaded_functions, sample
from mutation.lines import tests_by_line

HANG_SECONDS = 30  # Of processor time.
WAIT_SECONDS = 180
MISSED, CAUGHT, UNTRIED = 0, 1, 2


def in_order(tests: list[tuple[float, str]]) -> list[str]:
    """Put quick tests first, but spread over many files, since one file's tests tend to check the same."""
    seen: Counter[str] = Counter()
    costs = {}
    for seconds, test in sorted(tests):
        file = test.partition("::")[0]
        seen[file] += 1
        costs[test] = seconds * seen[file] ** 0.5
    return sorted(costs, key=costs.get)


def forked(work) -> int:
    """Start some work in a copy of this process, and return its id. It exits with what the work returns."""
    if pid := os.fork():
        return pid
    outcome = UNTRIED
    try:
        outcome = work()
    finally:
        os._exit(outcome)


def fails(test) -> bool:
    """Run a test in this process. If it hangs, a signal ends the process."""
    signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
    signal.alarm(WAIT_SECONDS)
    return any(report.failed for report in runtestprotocol(test, log=False))


class Runner:
    """A pytest plugin. It collects the tests once, and then tries each fault in a process of its own."""

    def __init__(self, faults: list[Fault], seconds: float) -> None:
        self.faults, self.seconds, self.reaching = faults, seconds, tests_by_line()
        self.caught: Counter[str] = Counter()

    def pytest_runtestloop(self, session):
        self.tests = {item.nodeid: item for item in session.items}
        for module in pkgutil.walk_packages(craftwright.__path__, "craftwright."):
            if not module.name.endswith(("__main__", "preload")):
                import_module(module.name)
        build_all()
        self.functions = loaded_functions()
        gc.freeze()
        running: dict[int, Fault] = {}
        for fault in self.faults:
            if len(running) == os.cpu_count():
                self.report_one(running)
            running[forked(lambda fault=fault: self.judge(fault))] = fault
        while running:
            self.report_one(running)
        return True

    def judge(self, fault: Fault) -> int:
        """Find a test that fails with the fault, and passes without it."""
        tests = [test for test in in_order(self.reaching[fault.file, fault.line]) if test in self.tests]
        while tests:
            reading, writing = os.pipe()
            _, status = os.waitpid(forked(lambda: self.try_fault(fault, tests, writing)), 0)  # noqa: B023
            os.close(writing)
            if (outcome := os.waitstatus_to_exitcode(status)) in (MISSED, UNTRIED):
                return outcome
            tried = len(os.read(reading, len(tests)))
            last, tests = tests[tried - 1], tests[tried:]
            if os.waitpid(forked(lambda: int(fails(self.tests[last]))), 0)[1] == 0:  # noqa: B023
                return CAUGHT
            print(f"This fails even with no fault: {last}", file=sys.__stdout__, flush=True)
        return MISSED

    def try_fault(self, fault: Fault, tests: list[str], progress: int) -> int:
        """Run tests with the fault until one fails, and write a byte to `progress` for each."""
        inject(fault, self.functions)
        for test in tests:
            if time.process_time() > self.seconds:
                break
            os.write(progress, b".")
            if fails(self.tests[test]):
                return CAUGHT
        return MISSED

    def report_one(self, running: dict[int, Fault]) -> None:
        pid, status = os.wait()
        fault, outcome = running.pop(pid), os.waitstatus_to_exitcode(status)
        self.caught[fault.area] += outcome == CAUGHT
        verdict = {MISSED: "MISSED", CAUGHT: "caught"}.get(outcome, "UNTRIED")
        reached = len(self.reaching[fault.file, fault.line])
        line = fault.source().splitlines()[fault.line - 1].strip()
        print(f"{verdict} {fault.file}:{fault.line} {fault.operator}, {reached} tests: {line}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int)
    parser.add_argument("--count", type=int, default=200, help="how many faults to make")
    parser.add_argument("--seconds", type=float, default=15, help="how long the tests get to catch each")
    asked = parser.parse_args()
    runner = Runner(sample(asked.seed, asked.count), asked.seconds)
    pytest.main(["-q", "--capture=sys", "-m", "not browser"], plugins=[runner])
    for area, count in Counter(fault.area for fault in runner.faults).items():
        print(f"{area}: {runner.caught[area]} of {count} caught")
