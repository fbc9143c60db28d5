import os
import subprocess
import sys
import time
from statistics import median

CRAFTWRIGHT = [sys.executable, "-m", "craftwright"]


def seconds(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def side_by_side(*actions, rounds=9):
    """The median time of each action. They take turns, so that a busy moment slows them alike."""
    times = [[seconds(action) for action in actions] for _ in range(rounds)]
    return [median(column) for column in zip(*times, strict=True)]


def process(*arguments):
    return lambda: subprocess.run(
        list(map(str, arguments)), check=True, stdout=subprocess.DEVNULL, stdin=subprocess.DEVNULL
    )


def peak_megabytes(*arguments):
    # A child's peak counts its parent's memory at the fork, so a small Python stands between.
    script = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, "
        "check=True); print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    peak = int(subprocess.check_output([sys.executable, "-c", script, *arguments], stdin=subprocess.DEVNULL))
    return peak / (1e6 if os.uname().sysname == "Darwin" else 1e3)
