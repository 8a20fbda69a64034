"""`saddlesim explain`: what can be said of a scenario without running it."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from rich.text import Text

from saddlesim.analysis.naming import name_of, with_taken_values
from saddlesim.analysis.taken_values import taken_columns
from saddlesim.cli.printing import print_lines, print_text
from saddlesim.present.terminal.table_layout import table_lines
from saddlesim.present.terminal.wrapping import paragraph, terminal_width
from saddlesim.running.plan import Plan
from saddlesim.storage import columns
from saddlesim.storage.manifest import new_manifest
from saddlesim.storage.tables import Tables
from saddlesim.theory import Diagnosis, diagnose
from saddlesim.wording import counted, exact, number, span, swept_values

_SCREEN = 36  # lines, below the title and the size
_MOST_CELLS_IN_FULL = 6
# A prediction takes about 20 ms. The rest of a diagnosis takes a tenth of that, unless d is large.
_MOST_PREDICTED = 100
_MOST_EXAMINED = 1000
_LARGE_D = 32
_MOST_ROWS = 10
_MOST_REASONS = 3
_NUMBERS = re.compile(r"\d[\d.,]*(?:e[-+]\d+)?")


class _Examined(NamedTuple):
    name: str
    optimizer: str
    diagnosis: Diagnosis


def _examine(plan: Plan, positions: Iterable[int], predicted: Container[int]) -> Iterator[_Examined]:
    tables = Tables(new_manifest(plan.scenario.as_data()), plan.cells)
    taken = taken_columns(tables)
    for position in positions:
        entry = plan.entries[position]
        labels = {kind: label for kind, label in entry.labels.items() if label != columns.NO_NOISE}
        name = name_of(with_taken_values(tables, taken, {**labels, **entry.point}, np.array([position])))
        yield _Examined(name, entry.labels[columns.OPTIMIZER], diagnose(entry.cell, predict=position in predicted))


def _by_priority(plan: Plan) -> list[int]:
    """The cells' positions in the order to examine them: the ends of a sweep, where trouble lies, then at random."""
    by_series = defaultdict(list)
    for position, entry in enumerate(plan.entries):
        by_series[tuple(entry.labels.values())].append(position)
    random = np.random.default_rng(0)
    ends = random.permutation([series[end] for series in by_series.values() for end in (0, -1)])
    return list(dict.fromkeys([*ends.tolist(), *random.permutation(len(plan.entries)).tolist()]))


def _cell_lines(cell: _Examined, width: int) -> list[Text]:
    lines = [Text(), *paragraph(cell.name, width, "bold", hang=4)]
    for fact in cell.diagnosis.facts():
        lines += paragraph(fact, width, indent=2, hang=2)
    for remark in cell.diagnosis.remarks:
        lines += paragraph(remark, width, "yellow", indent=2, hang=2)
    return lines


def _sweep_text(plan: Plan) -> str:
    return "; ".join(f"{name} takes {swept_values(values)}" for name, values in plan.grid.sweep.items())


def _ranges(cells: list[_Examined]) -> Iterator[str]:
    """Sentences that give the range of each fact over the cells."""
    found = [cell.diagnosis for cell in cells]
    hessians = [each.hessian for each in found if each.hessian is not None]
    noises = [deviation for each in found if each.noise is not None for deviation in each.noise[[0, -1]]]
    yield f"start: f = {span(each.f for each in found)}, gradient norm {span(each.grad_norm for each in found)}"
    if hessians:
        least, greatest = (span(values[end] for values in hessians) for end in (0, -1))
        yield f"Hessian's eigenvalues: least {least}, greatest {greatest}"
    if noises:
        yield f"noise deviations: {span(noises)}"
    if betas := span((each.beta for each in found), exact):
        yield f"suggested beta: {betas}"
    windows = [each.eps_window for each in found if each.eps_window is not None]
    if windows:
        lows, highs = (span(window[end] for window in windows) for end in (0, -1))
        closed = sum(low >= high for low, high in windows)
        exception = f"; in {counted(closed, 'cell')} no eps both settles and escapes fast" if closed else ""
        yield f"suggested eps: above {lows}, below {highs}{exception}"


def _prediction_table(cells: list[_Examined]) -> pd.DataFrame:
    """A table of the range of each predicted time, with a row for each optimizer that has any."""
    by_optimizer = defaultdict(list)
    for cell in cells:
        by_optimizer[cell.optimizer].append(cell.diagnosis.predictions)
    rows = []
    for optimizer, predictions in by_optimizer.items():
        spans = {f"predicted mean {time}": span(each[time].steps for each in predictions) for time in predictions[0]}
        if any(spans.values()):
            count = sum(any(not time.withheld for time in each.values()) for each in predictions)
            rows.append({columns.OPTIMIZER: optimizer, "in cells": f"{count} of {len(predictions)}", **spans})
    return pd.DataFrame(rows)


def _by_kind(sentences: Iterable[tuple[_Examined, str]]) -> list[tuple[int, str, str]]:
    """For each kind of sentence, commonest first: its count of cells, and the first cell's name and sentence.

    Sentences are of one kind if they differ only in their numbers.
    """
    kinds: dict[str, dict[str, str]] = defaultdict(dict)
    for cell, sentence in sentences:
        kinds[_NUMBERS.sub("", sentence)].setdefault(cell.name, sentence)
    counts = [(len(by_cell), *next(iter(by_cell.items()))) for by_cell in kinds.values()]
    return sorted(counts, key=lambda kind: -kind[0])


def _prediction_lines(cells: list[_Examined], all_cells: int, width: int) -> list[Text]:
    if not cells:
        return []
    extent = f", and checks of the budget, for a sample of {len(cells)} cells" if all_cells > _MOST_PREDICTED else ""
    lines = [Text(), *paragraph(f"Predictions{extent}", width, "bold")]
    table = _prediction_table(cells)
    lines += table_lines(table.head(_MOST_ROWS), width, [columns.OPTIMIZER])
    if len(table) > _MOST_ROWS:
        lines += paragraph(f"... and {counted(len(table) - _MOST_ROWS, 'more optimizer')}", width)

    times = [(cell, time) for cell in cells for time in cell.diagnosis.predictions.values()]
    reasons = _by_kind((cell, time.withheld) for cell, time in times if time.withheld)
    commonest = [f"{reason} ({counted(count, 'cell')})" for count, _, reason in reasons[:_MOST_REASONS]]
    if len(reasons) > _MOST_REASONS:
        commonest.append(f"and for {counted(len(reasons) - _MOST_REASONS, 'rarer reason')}")
    if commonest:
        lines += paragraph(f"Withheld because {'; '.join(commonest)}.", width, hang=2)
    return lines


def _summary_lines(plan: Plan, cells: list[_Examined], width: int) -> list[Text]:
    lines = paragraph(f"sweep: {_sweep_text(plan)}", width, hang=2) if plan.grid.sweep else []
    is_sample = len(cells) < len(plan.entries)
    extent = f"a sample of {len(cells):,} of the cells" if is_sample else f"all {len(cells):,} cells"
    lines += [Text(), *paragraph(f"Over {extent}", width, "bold")]
    for sentence in _ranges(cells):
        lines += paragraph(sentence, width, indent=2, hang=2)

    lines += _prediction_lines([cell for cell in cells if cell.diagnosis.predictions], len(plan.entries), width)

    remarks = _by_kind((cell, remark) for cell in cells for remark in cell.diagnosis.remarks)
    if remarks:
        lines.append(Text())
    for count, name, remark in remarks:
        place = f"In {count:,} cells, such as {name}" if count > 1 else f"In {name}"
        lines += paragraph(f"{place}: {remark}", width, "yellow", hang=2)
    return [*lines, Text(), *paragraph("--all shows every cell, and --set narrows the sweep.", width)]


def print_diagnoses(plan: Plan, *, every_cell: bool) -> None:
    """Print the size of a scenario, and what theory says of each cell. More than a screenful is summed up."""
    entries, width = plan.entries, terminal_width()
    runs = sum(entry.runs for entry in entries)
    steps = sum(entry.runs * entry.cell.max_steps for entry in entries)
    if plan.scenario.title:
        print_text(plan.scenario.title, "bold")
    print_text(f"cells: {len(entries):,}; runs: {runs:,}; steps in all: at most {number(steps)}")
    if every_cell:
        for cell in _examine(plan, range(len(entries)), predicted=range(len(entries))):
            print_lines(_cell_lines(cell, width))
        return
    positions = _by_priority(plan)
    most = _MOST_EXAMINED if max(entry.cell.d for entry in entries) <= _LARGE_D else _MOST_PREDICTED
    cells = list(_examine(plan, sorted(positions[:most]), predicted=set(positions[:_MOST_PREDICTED])))
    in_full = [line for cell in cells[:_MOST_CELLS_IN_FULL] for line in _cell_lines(cell, width)]
    fits = len(cells) == 1 or (len(cells) <= _MOST_CELLS_IN_FULL and len(in_full) <= _SCREEN)
    print_lines(in_full if fits else _summary_lines(plan, cells, width))
