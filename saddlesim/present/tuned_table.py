"""Each series at its best setting, as a table of text."""

from collections import defaultdict
from collections.abc import Collection

import numpy as np

from saddlesim.analysis.comparisons import Best, best_of_each_series
from saddlesim.analysis.curves import Answers
from saddlesim.analysis.defaults import default_y
from saddlesim.analysis.naming import name_of, taken_heading
from saddlesim.analysis.taken_values import takes_by_formula
from saddlesim.notes import note
from saddlesim.present.text_tables import WITH_LEAPS
from saddlesim.scenario.queries import Query
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables
from saddlesim.wording import estimate, exact, with_interval

_AT_EDGE = "at edge"


class TunedTable:
    """What `Result.best` finds, with a row for each series. What an entry has no room for is noted."""

    def __init__(self, tables: Tables, query: Query, digits: int | None) -> None:
        self.tables, self.query, self.digits = tables, query, digits
        self._y = query.y or default_y(tables)
        self._y_heading = f"{query.statistic} {self._y}"
        self._series = best_of_each_series(tables, query)
        self._soonest = Answers(tables, query, soonest=True)
        self._note_what_is_left_out()

    def _note_what_is_left_out(self) -> None:
        series_by_remark = defaultdict(list)
        for best in self._series:
            if best.reason:
                series_by_remark[best.reason].append(best.name)
            for rival in best.optimum.unmatched:
                remark = f"{rival} is left out, since {self.query.equal} never equals {exact(self.query.at)} there"
                series_by_remark[remark].append(best.name)
        for remark, (first, *others) in series_by_remark.items():
            more = f" and {len(others):,} more" if others else ""
            note(f"{name_of(first)}{more}: {remark}")

    @property
    def best_cells(self) -> list[int | None]:
        """The position of each series' best cell, if it has one."""
        return [None if best.optimum.cell is None else best.positions[best.optimum.cell] for best in self._series]

    @property
    def usual_names(self) -> list[str]:
        """The default columns: the optimizer, the keys that vary, the best setting, and y there."""
        varying = [key for key in self.tables.keys if len({best.name.get(key) for best in self._series}) > 1]
        keys = [key for key in self.tables.keys if key == columns.OPTIMIZER or key in varying]
        names = []
        for key in [*keys, *self.query.tuned]:
            names += [key, taken_heading(key)] if key in self._series[0].taken else [key]
        return [*names, self._y_heading, *([WITH_LEAPS] if self.tables.leapt.any() else [])]

    def text(self, names: Collection[str], as_taken: Collection[str]) -> dict[str, list[str]]:
        """Those of the named columns that tuning gives. The variables in `as_taken` show the values taken."""
        rows = [self._row(best, names, as_taken) for best in self._series]
        return {name: [row[name] for row in rows] for name in names if name in rows[0]}

    def _row(self, best: Best, names: Collection[str], as_taken: Collection[str]) -> dict[str, str]:
        values = best.name | best.optimum.setting
        untuned = [key for key in self.tables.keys if any(key in other.name for other in self._series)]
        row = {key: exact(values.get(key)) for key in [*untuned, *self.query.tuned]}
        for variable, taken in best.taken.items():
            row[taken_heading(variable)] = row[columns.parameter(columns.OPTIMIZER, variable)] = exact(taken)
            if variable in as_taken and exact(taken) and takes_by_formula(self.tables, variable)[best.positions[0]]:
                row[variable] = exact(taken)
        row[WITH_LEAPS] = "yes" if self.tables.leapt[best.positions].any() else "no"

        for variable in best.optimum.edges:
            row[variable] += f" ({_AT_EDGE})"
        hidden_edges = ", ".join(variable for variable in best.optimum.edges if variable not in names)
        # y goes by its heading, by its name in `best`, and by its name in the summary.
        for name in (self._y_heading, self.query.statistic, columns.statistic(self._y, self.query.statistic)):
            _, low, high = columns.with_interval(name)
            row[name], row[low], row[high] = self._y_text(best, alone=low in names or high in names)
            if hidden_edges:
                row[name] += f" ({hidden_edges} {_AT_EDGE})"
        return row

    def _y_text(self, best: Best, *, alone: bool) -> list[str]:
        """y, with its interval unless it stands `alone`, and the two ends of that."""
        value, low, high = map(float, best.y)
        if np.isnan(value):
            return ["unknown", "", ""]
        if value == np.inf and (self._soonest.exact(self._y, best.positions).value == np.inf).all():
            return [columns.DIVERGED, "", ""]
        # Where budgets differ, every cell's time is beyond the least of them.
        budgets = self.tables.cells[columns.MAX_STEPS].to_numpy()[best.positions]
        of_best = budgets.min() if best.optimum.cell is None else budgets[best.optimum.cell]
        budget = of_best if self._y in self.tables.times and self.query.statistic == columns.MEDIAN else None
        parts = [estimate(part, budget, self.digits) for part in (value, low, high)]
        return parts if alone else [with_interval(value, low, high, budget, self.digits), *parts[1:]]
