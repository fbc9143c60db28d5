"""The linear relaxation of a plan, in which a maker may take a share of several loads. HiGHS solves it."""

import numpy as np

from craftwright.planner.problem import Array

_PRIMAL_SIMPLEX = 4


class MasterProblem:
    """The restricted master problem of column generation: a linear programme that gains columns.

    It minimises `values · shares`, where no share is negative and no row's total passes its limit.
    """

    def __init__(self, limits: Array) -> None:
        import highspy  # Only a search needs it, so other commands do not wait for it to load.

        self._highs = highs = highspy.Highs()  # type: ignore[no-untyped-call]
        highs.setOptionValue("output_flag", False)
        highs.setOptionValue("threads", 1)  # A server's worker has one core and little memory.
        # Adding columns leaves the last solution feasible, so the primal method can carry on from it.
        highs.setOptionValue("simplex_strategy", _PRIMAL_SIMPLEX)
        highs.setOptionValue("presolve", "off")
        for limit in limits:
            highs.addRow(-np.inf, limit, 0, np.zeros(0, np.int32), np.zeros(0))
        self.columns = np.zeros((0, len(limits)))

    def solve(self, columns: Array, values: Array) -> Array:
        """Add columns (each is one row of the array), solve again, and return each limit's dual price.

        Any prices that are not negative give a true lower bound, so the solver's tolerances cannot spoil it.
        """
        count = len(columns)
        self.columns = np.vstack([self.columns, columns])
        owners, rows = np.nonzero(columns)
        starts = np.searchsorted(owners, np.arange(count))
        least, most = np.zeros(count), np.full(count, np.inf)
        self._highs.addCols(count, values, least, most, len(rows), starts, rows, columns[owners, rows])
        self._highs.run()
        prices: Array = np.maximum(-np.array(self._highs.getSolution().row_dual), 0)
        return prices

    @property
    def value(self) -> float:
        """The least total value that the columns so far can reach."""
        return float(self._highs.getObjectiveValue())

    @property
    def shares(self) -> Array:
        """How much of each column the solution takes."""
        return np.array(self._highs.getSolution().col_value)

    def basic_columns(self) -> list[int]:
        """Return the numbers of the columns in the solution's basis, the largest share first."""
        statuses = self._highs.getBasis().col_status
        return [int(n) for n in np.argsort(-self.shares, kind="stable") if statuses[n].name == "kBasic"]
