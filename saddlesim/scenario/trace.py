"""The `[trace]` table: which steps of which runs are recorded."""

import re
from typing import Annotated

import numpy as np
from pydantic import AfterValidator, Field

from saddlesim.errors import InputError
from saddlesim.formulas.deferred import is_position
from saddlesim.formulas.operations import CONSTANTS
from saddlesim.formulas.parsing import parse
from saddlesim.limits import MAX_TRACE_POINTS
from saddlesim.scenario.section import Scale, Section, Several, Whole
from saddlesim.storage import columns


def is_state(name: str) -> bool:
    """Whether it names an entry of the optimizer's or the noise's state, as "optimizer.v" does."""
    return re.fullmatch(r"(optimizer|noise)\.\w+", name) is not None


def _read_keep(given: list[str]) -> list[str]:
    """Each name once, and sorted, so that their order is no reason to trace a run again."""
    keep = sorted({name.strip() for name in given} - {columns.F, columns.GRAD_NORM})  # which every trace has
    for name in keep:
        if name not in (columns.LAMBDA_MIN, columns.X) and not is_state(name):
            names = parse(name).names
            if not any(map(is_position, names)) or not all(
                is_position(n) or n in ("d", "i", *CONSTANTS) for n in names
            ):
                raise InputError(
                    f'{name!r} must be "lambda_min", "x", an entry of a state such as "optimizer.v", '
                    'or a formula in x and d alone, such as "sum(x[i]^2)"'
                )
    return keep


class Trace(Section):
    """The first `runs` runs of each cell are recorded at up to `points` steps. The first `paths` keep x too.

    `keep` names what is recorded beside f, the gradient norm and the measures.
    """

    points: Whole = Field(default=200, ge=2, le=MAX_TRACE_POINTS)
    scale: Scale = "log"
    until: Whole | None = Field(default=None, ge=1)
    runs: Whole = Field(default=1024, ge=1)
    paths: Whole = Field(default=4, ge=0)
    keep: Annotated[list[str], Several, AfterValidator(_read_keep)] = []

    @property
    def runs_with_x(self) -> int:
        """The runs with an index below this one keep x at each point."""
        return self.runs if columns.X in self.keep else min(self.paths, self.runs)

    @property
    def kept_values(self) -> list[str]:
        """All that `keep` names but x, which is kept as paths are."""
        return [name for name in self.keep if name != columns.X]

    def marks(self, max_steps: float) -> np.ndarray:
        """The steps at which a run with this budget is recorded, from 0 on."""
        last = max_steps if self.until is None else min(self.until, max_steps)
        if self.scale == "linear":
            return np.unique(np.linspace(0, last, self.points).round())
        after_the_start = np.geomspace(1, last, self.points - 1).round()
        # Asked for one point, geomspace gives only step 1, so the last step is added.
        return np.unique(np.concatenate([[0], after_the_start, [last]]))
