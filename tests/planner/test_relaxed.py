"""The linear programme, on one that can be solved by hand."""

import numpy as np
import pytest

from craftwright.planner.relaxed import MasterProblem


def test_added_columns_move_the_solution_and_its_prices(capfd):
    master = MasterProblem(np.array([4.0, 6.0, 9.0]))

    # The first limit allows four of the one column, each worth 3.
    assert master.solve(np.array([[1.0, 1, 0]]), np.array([-3.0])) == pytest.approx([3, 0, 0])
    assert (master.value, *master.shares) == pytest.approx((-12, 4))

    # With the last column, two of it and three of the first use up two limits. The middle one only costs.
    prices = master.solve(np.array([[1.0, 1, 1], [0.5, 1.5, 0]]), np.array([1.0, -2.5]))
    assert prices == pytest.approx([2, 1, 0])
    assert (master.value, *master.shares) == pytest.approx((-14, 3, 0, 2))
    assert master.basic_columns() == [0, 2]
    assert master.columns.tolist() == [[1, 1, 0], [1, 1, 1], [0.5, 1.5, 0]]
    assert capfd.readouterr() == ("", "")
