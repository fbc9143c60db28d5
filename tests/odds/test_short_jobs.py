"""The tables that short jobs share give the same figures as the general forecast."""

import random
from dataclasses import replace

import numpy as np
import pytest

from craftwright.engine.distribution import Distribution
from craftwright.rulesets.hourly.odds import spectrum
from craftwright.rulesets.hourly.odds.chain import Chain, Walk
from craftwright.rulesets.hourly.odds.forecast import Forecast
from craftwright.rulesets.hourly.odds.short import ShortJob
from craftwright.rulesets.hourly.options import HourlyGoal
from tests.odds.test_hourly_forecasts import ODD_RULES, assert_same, craft

STANDINGS = [["injury"], ["tools"], ["waste"], ["mar", "injury"], ["mar", "waste"]]


def some_job(chance, prices):
    rules = chance.choice([{}, {"pack": ODD_RULES}])
    job = craft(chance.choice(prices), chance.randint(0, 3), downtime=chance.random() < 0.8, **rules)
    job = job.doubled_for(chance.choice([1, 5, 16, 17, 60, 168]))
    state = {"edge": chance.randint(-1, 1), "excelled": chance.random() < 0.3}
    state["pending"] = chance.choice([None, None, "bad-thing", "waste"])
    return replace(job, progress=replace(job.progress, **state)), chance.choice(STANDINGS)


def pairs(distribution):
    return zip(distribution.values, distribution.chances, strict=True)


@pytest.mark.parametrize("seed", range(25))
def test_a_short_job_has_the_hours_cost_and_mint_of_its_forecast(seed):
    job, standing = some_job(random.Random(seed), [1, 2, 7, 40, 128, 129, 301])
    found, expected = ShortJob.of(job, standing).alone(), Forecast(job, standing, HourlyGoal())
    assert_same(found.hours, pairs(expected.hours))
    assert found.cost == pytest.approx(expected.mean("cost"), rel=1e-11)
    walk = Walk.of(Chain.taking(job, standing, watched=True), ["hours"])
    mint = spectrum.transform(walk, np.zeros((1, 1)), mint=True)[0].real
    assert ShortJob.of(job, standing, watched=True).p_mint() == pytest.approx(mint, abs=1e-11)


@pytest.mark.parametrize("seed", range(12))
def test_a_short_job_that_waits_has_the_figures_of_its_forecast(seed):
    job, standing = some_job(random.Random(seed), [1, 7, 40, 90])
    job = replace(job, plan=replace(job.plan, doubled=True)).doubled_for(24)
    ahead = Distribution.of([(3, 0.25), (20, 0.5), (30, 0.25)])
    found = ShortJob.of(job, standing).after(ahead)
    expected = Forecast(job, standing, HourlyGoal(), ahead=ahead)
    assert_same(found.hours, pairs(expected.hours))
    assert_same(found.end, pairs(expected.end))
    assert found.cost == pytest.approx(expected.mean("cost"), rel=1e-11)


def test_a_job_whose_tables_would_be_large_is_not_short():
    assert ShortJob.of(craft(5_000), ["injury"]) is None
