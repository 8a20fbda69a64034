"""Arranges figure requests as rows of panels, with their titles and legends."""

from collections.abc import Callable
from itertools import chain
from textwrap import fill

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import MaxNLocator

from saddlesim.analysis.curves import Answers, default_x, grouped, series, swept_numbers
from saddlesim.analysis.samples import select
from saddlesim.errors import InputError
from saddlesim.present.figures import heatmap, plane, scaling
from saddlesim.present.figures import series as bands
from saddlesim.present.figures.panel import Panel
from saddlesim.present.figures.style import Palette, caption, label_log_axis, text
from saddlesim.scenario.queries import Figure
from saddlesim.storage.tables import Tables
from saddlesim.wording import exact

_KINDS: dict[str, Callable[[Panel], None]] = {
    "scaling": scaling.scaling, "slopes": scaling.slopes, "ridge": scaling.ridge, "heatmap": heatmap.heatmap,
    "survival": bands.survival, "trace": bands.trace, "paths": plane.paths, "cloud": plane.cloud,
    "animation": plane.draw_contours,
}  # fmt: skip
MOST_PANELS, MOST_SERIES = 12, 24
Part = tuple[dict, np.ndarray]


def default_figure(tables: Tables) -> Figure:
    """What best shows a result that asks for nothing."""
    swept = swept_numbers(tables)
    panels = "landscape" if tables.cells["landscape"].nunique() > 1 else None
    if len(swept) > 1 and tables.cells[swept[1]].nunique() > 6:
        return Figure(kind="heatmap", x=swept[0], over=swept[1])
    traced = tables.traces is not None and not tables.scenario["stop"]
    return Figure(
        kind="trace" if traced and len(tables.cells) <= 8 else "scaling" if swept else "survival", panels=panels
    )


def _parts(tables: Tables, figure: Figure) -> list[Part]:
    """The cells of each panel. Kinds that cannot overlay series give each its own panel."""
    positions = select(tables, figure.where, undecided=True)
    if not len(positions):
        return [({}, positions)]
    if figure.kind == "heatmap":
        return series(tables, positions, figure.x, figure.over)
    if figure.panels is None and figure.kind in ("paths", "cloud", "animation"):
        return series(tables, positions)
    parts = grouped(tables, positions, [figure.panels] if figure.panels else [])
    # Cells that do not use the panels' variable belong in every panel.
    common = [part for name, part in parts if not name]
    return [(name, np.sort(np.concatenate([part, *common]))) for name, part in parts if name] or parts


def _draw_panel(ax: Axes, figure: Figure, answers: Answers, part: Part, everything: np.ndarray) -> Panel:
    tables, (name, positions) = answers.tables, part
    panel = Panel(ax, figure, answers, Palette(tables), positions, everything)
    if not len(positions):
        panel.say("No cell meets this figure's where")
        return panel
    curves = series(
        tables,
        positions,
        *((figure.x, figure.over) if figure.kind in ("scaling", "slopes", "ridge", "heatmap") else ()),
    )
    if len(curves) > MOST_SERIES:
        panel.positions = np.sort(np.concatenate([cells for _, cells in curves[:MOST_SERIES]]))
        panel.explain_mark(f"the first {MOST_SERIES} of {len(curves):,} series", linestyle="")
    _KINDS[figure.kind](panel)
    panel.draw_lines()
    ax.autoscale_view()
    for axis in (ax.xaxis, ax.yaxis):
        if axis.get_scale() == "log":
            label_log_axis(axis)
        elif axis is ax.xaxis and figure.kind == "survival":
            axis.set_major_locator(MaxNLocator(4))
        if figure.kind == "heatmap" and (swept := figure.x if axis is ax.xaxis else figure.over):
            values = np.unique(answers.numbers(swept, positions))
            if len(values) <= 6 and np.isfinite(values).all():
                axis.set_ticks(values, list(map(exact, values)))
    ax.set_title(
        fill(", ".join(filter(None, [text(figure.title or ""), caption(name)])), 48), pad=13 if figure.lines else 6
    )
    return panel


def _add_legends(panels: list[Panel], across: int, shown: set[str]) -> None:
    """One beside the row, or one under each panel where they hold fits or series of their own."""
    first, *others = ({label for label in panel.legend if not panel.is_mark(label)} for panel in panels)
    own = any(other and (first.isdisjoint(other) or any(": slope " in label for label in other)) for other in others)
    for group in [[panel] for panel in panels] if own else [panels]:
        handles = {label: handle for panel in group for label, handle in panel.legend.items()}
        labels = sorted(handles, key=lambda label: any(panel.is_mark(label) for panel in group))
        if labels and (own or not set(labels) <= shown):
            ax = group[min(across, len(group)) - 1].ax
            below = own or group[0].figure.kind == "heatmap"
            place: dict = {
                "loc": "upper left",
                "bbox_to_anchor": (-0.08, -0.2) if below else (1.02, 1),
                "borderaxespad": 0,
            }
            ax.legend([handles[label] for label in labels], labels, **place)
        shown |= {label.partition(": slope ")[0] for label in labels}


def _same_height(axes: list[Axes]) -> None:
    limits = np.array([ax.get_ylim() for ax in axes])
    for ax in axes:
        ax.set_ylim(limits.min(), limits.max())


def _completed(tables: Tables, figure: Figure) -> Figure:
    return figure.model_copy(update={"x": figure.x or default_x(tables)})


def draw_on(ax: Axes, tables: Tables, figure: Figure) -> None:
    figure = _completed(tables, figure)
    part, *others = _parts(tables, figure)
    if others:
        raise InputError(f"this figure has {len(others) + 1} panels, so one ax cannot hold it; narrow it with where")
    panel = _draw_panel(ax, figure, Answers(tables, figure), part, part[1])
    if panel.legend:
        ax.legend(list(panel.legend.values()), list(panel.legend))


def _draw_request(axes: list[Axes], tables: Tables, figure: Figure, parts: list[Part]) -> list[Panel]:
    answers, cells = Answers(tables, figure), np.concatenate([positions for _, positions in parts])
    panels = [_draw_panel(ax, figure, answers, part, cells) for ax, part in zip(axes, parts, strict=True)]
    if figure.kind == "trace" and figure.panels != "landscape" and len({ax.get_yscale() for ax in axes}) == 1:
        _same_height(axes)
    return panels


def draw(canvas: Canvas, tables: Tables, figures: list[Figure]) -> list[Panel]:
    """Each request starts a new row, unless all have one panel. The canvas is sized to fit them."""
    requests = [(figure := _completed(tables, given), _parts(tables, figure)) for given in figures]
    left_out = sum(len(parts[MOST_PANELS:]) for _, parts in requests)
    requests = [(figure, parts[:MOST_PANELS]) for figure, parts in requests]
    lines = [requests] if all(len(parts) == 1 for _, parts in requests) else [[request] for request in requests]
    counts = [sum(len(parts) for _, parts in line) for line in lines]
    across = 2 if max(counts) == 4 else min(max(counts), 3)
    firsts = np.cumsum([0, *(-(-count // across) for count in counts)])
    canvas.set_layout_engine("constrained")
    grid, rows, shown = canvas.add_gridspec(firsts[-1], across), [], set[str]()
    for line, first in zip(lines, firsts, strict=False):
        row: list[Panel] = []
        for figure, parts in line:
            axes = [canvas.add_subplot(grid[int(first) * across + len(row) + k]) for k in range(len(parts))]
            row += _draw_request(axes, tables, figure, parts)
        _add_legends(row, across, shown)
        rows.append(row)
    _fit(canvas, rows, across, firsts[-1])
    if title := tables.scenario["title"] + f" ({left_out:,} more panels are left out)" * bool(left_out):
        canvas.suptitle(fill(text(title), int(11 * canvas.get_figwidth())), fontsize=11)
    return list(chain(*rows))


def _fit(canvas: Canvas, rows: list[list[Panel]], across: int, down: int) -> None:
    """Give every panel the same room, and the legends theirs on top of it."""
    beside, below = 0.0, 0.0
    for panels in rows:
        sizes = [
            (legend.get_window_extent(), legend.get_bbox_to_anchor().x0 > panel.ax.bbox.x1)
            for panel in panels
            if (legend := panel.ax.get_legend())
        ]
        beside = max([beside, *(box.width / canvas.dpi for box, at_side in sizes if at_side)])
        lines = -(-len(panels) // across)
        below += lines * max([0, *(box.height / canvas.dpi for box, at_side in sizes if not at_side)])
    tallest = max([0, *(len(panel.legend) for panel in rows[0] if beside)])
    wide = 4.4 if across == 1 or rows[0][0].figure.kind == "heatmap" else 3.7
    canvas.set_size_inches(wide * across + beside + 0.2, max(3.1 * down, 0.19 * tallest + 0.5) + below + 0.4)
