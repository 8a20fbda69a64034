"""The share of runs that have not arrived by each step."""

import numpy as np

from saddlesim.analysis import censored
from saddlesim.present.figures.marks import hollow_mark
from saddlesim.present.figures.panel import Panel
from saddlesim.present.figures.scales import scale_for
from saddlesim.present.figures.style import BAND_ALPHA, LineOptions

_LOG_FROM_RATIO = 10  # times that span a larger factor get a logarithmic axis


def _draw_cell(
    panel: Panel, label: str, sample: np.ndarray, first: float, budget: float | None, style: LineOptions
) -> None:
    """Draw a staircase from `first`. With a `budget` it goes on to there, since some runs had not arrived."""
    arrivals, after_each = censored.survival(sample)
    before_any = censored.share_estimate(np.array(len(sample)), len(sample))
    times = np.r_[first, arrivals]
    shares = np.column_stack([before_any, after_each])  # rows: the share, and the two ends of its interval
    if budget is not None or len(arrivals):
        times = np.append(times, times[-1] if budget is None else budget)
        shares = np.column_stack([shares, shares[:, -1]])
    share, low, high = shares
    panel.record(label, times, censored.Estimate(share, low, high))
    panel.ax.step(times, share, where="post", **style)
    panel.ax.fill_between(times, low, high, step="post", color=style["color"], alpha=BAND_ALPHA, linewidth=0)
    if budget is not None:
        panel.ax.plot(budget, share[-1], **hollow_mark(">") | LineOptions(color=style["color"]))


def draw_survival(panel: Panel) -> None:
    """Draw the survival curve of each cell, with its interval as a band."""
    ax, y = panel.ax, panel.answers.y
    samples = panel.answers.samples(y, panel.positions)
    values = np.concatenate(samples)
    finite = values[np.isfinite(values)]
    wide = len(finite) > 0 and finite.max() > _LOG_FROM_RATIO * finite.min()
    ax.set_xscale(scale_for(finite, panel.request.x_scale) if wide or panel.request.x_scale else "linear")
    ax.set_yscale(panel.request.y_scale or "linear")
    counts_from_zero = panel.shows_time and ax.get_xscale() != "log"
    first = 0 if counts_from_zero or len(finite) == 0 else finite.min()

    for (label, position, style), sample in zip(panel.each_cell(), samples, strict=True):
        if np.isnan(sample).any():
            continue
        unfinished = panel.shows_time and np.isinf(sample).any()
        _draw_cell(panel, label, sample, first, panel.budgets[position] if unfinished else None, style)
        panel.legend.add_series(label, **style)
        if unfinished:
            panel.legend.add_mark("not reached", **hollow_mark(">"))

    if panel.shows_time and len(finite) == 0:
        panel.write_note("No run arrived\nwithin max_steps")
    elif panel.shows_time and (finite == 0).all():
        panel.write_note("The start already meets the rule:\nevery run takes 0 steps")
    if ax.get_yscale() == "log":
        ax.set_ylim(0.5 / max(map(len, samples)), 1.1)  # down to half a run
    else:
        ax.set_ylim(-0.02, 1.02)
    panel.label_axes(y, "share of runs still going" if panel.shows_time else "share of runs above")
