"""A pytest plugin that records which lines of the source each test runs, and how long it takes."""

import os
import pickle
import sys
import time
from collections import defaultdict
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[1] / "src" / "craftwright"
RECORDS = Path(__file__).parents[1] / ".mutation"
_TOOL = sys.monitoring.COVERAGE_ID

_lines: dict[str, set[int]] = defaultdict(set)
_tests: dict[str, tuple[float, dict[str, set[int]]]] = {}


def _note_line(code, line):
    if code.co_filename.startswith(str(SOURCE)):
        _lines[code.co_filename.removeprefix(f"{SOURCE}/")].add(line)
    return sys.monitoring.DISABLE  # Once in each test is enough.


def pytest_sessionstart():
    for old in RECORDS.glob("lines-*.pickle"):
        old.unlink(missing_ok=True)
    sys.monitoring.use_tool_id(_TOOL, "mutation")
    sys.monitoring.register_callback(_TOOL, sys.monitoring.events.LINE, _note_line)
    sys.monitoring.set_events(_TOOL, sys.monitoring.events.LINE)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    _lines.clear()
    sys.monitoring.restart_events()
    began = time.monotonic()
    result = yield
    _tests[item.nodeid] = time.monotonic() - began, dict(_lines)
    return result


def pytest_sessionfinish():
    sys.monitoring.set_events(_TOOL, sys.monitoring.events.NO_EVENTS)
    RECORDS.mkdir(exist_ok=True)
    worker = os.environ.get("PYTEST_XDIST_WORKER", "main")
    (RECORDS / f"lines-{worker}.pickle").write_bytes(pickle.dumps(_tests))


def tests_by_line() -> dict[tuple[str, int], list[tuple[float, str]]]:
    """Return the seconds and the id of each test that ran each line, from the last recording."""
    found = defaultdict(list)
    for record in RECORDS.glob("lines-*.pickle"):
        for test, (seconds, files) in pickle.loads(record.read_bytes()).items():
            run = seconds, test
            for file, lines in files.items():
                for line in lines:
                    found[file, line].append(run)
    return found
