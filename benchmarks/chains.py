"""Markov chains solved by icepool, for the benchmark and the tests to compare with."""

import inspect

import icepool

# icepool 2.2, which needs Python 3.12, renamed this argument.
LIMIT = "repeat" if "repeat" in inspect.signature(icepool.map_and_time).parameters else "time_limit"


def steps_to_finish(step, start, most):
    """A die of the steps that a chain takes to stop changing, counted as far as `most`."""
    return icepool.map_and_time(step, start, star=True, **{LIMIT: most}).marginals[1]
