import pytest

from craftwright import commands as c


@pytest.mark.parametrize(("count", "jobs"), [(1, 1), (12, 1), (13, 2), (24, 2), (120, 10)])
def test_a_count_of_arrows_is_of_arrows_and_not_of_dozens(workshop, count, jobs):
    workshop.do(c.Start(who="Isolde", name="standard arrow", count=count))
    assert len(workshop.status().characters[-1].jobs) == jobs
