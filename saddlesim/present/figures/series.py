"""Curves with bands: survival, and traces against the step number."""

import numpy as np

from saddlesim.analysis import censored
from saddlesim.analysis.bands import band
from saddlesim.present.figures.panel import Panel


def survival(panel: Panel) -> None:
    ax, y = panel.ax, panel.answers.y
    samples = panel.answers.samples(y, panel.positions)
    everything = np.concatenate(samples)
    finite = everything[np.isfinite(everything)]
    budgets = panel.tables.cells["max_steps"].to_numpy(float)
    wide = len(finite) > 0 and finite.max() > 10 * finite.min()
    panel.scale_axes(finite if wide else np.zeros(1), np.zeros(1))
    first = finite.min() if ax.get_xscale() == "log" or (not panel.shows_time and len(finite)) else 0
    for (label, position, style), sample in zip(panel.each_cell(), samples, strict=True):
        if np.isnan(sample).any():
            continue
        times, (share, low, high) = censored.survival(sample)
        unfinished = panel.shows_time and np.isinf(sample).any()
        times = np.r_[first, times, budgets[position] if unfinished else times[-1:]]
        everyone = censored.share_estimate(np.array(len(sample)), len(sample))
        share, low, high = (
            np.pad(np.r_[start, part], (0, 1), "edge")[: len(times)]
            for start, part in zip(everyone, (share, low, high), strict=True)
        )
        ax.step(times, share, where="post", **style)
        ax.fill_between(times, low, high, step="post", color=style["color"], alpha=0.18, linewidth=0)
        panel.explain(label, **style)
        if unfinished:
            ax.plot(times[-1], share[-1], marker=">", color=style["color"], markerfacecolor="white", markersize=6)
            panel.explain_mark(
                "not reached in max_steps", marker=">", markerfacecolor="white", markersize=6, linestyle=""
            )
    if panel.shows_time and not finite.any():
        panel.say(
            "The start already meets the rule:\nevery run takes 0 steps"
            if len(finite)
            else "No run arrived\nwithin max_steps"
        )
    ax.set_ylim(-0.02, 1.02)
    panel.label_axes(y, "share of runs still going" if panel.shows_time else "share of runs above")


def trace(panel: Panel) -> None:
    ax, y, medians = panel.ax, panel.figure.y or "f", []
    linear = (panel.tables.scenario["trace"] or {}).get("scale") == "linear"
    x_scale = panel.figure.x_scale or ("linear" if linear else "log")
    for label, position, style in panel.each_cell():
        steps, quantiles = band(panel.tables, position, y, (0.25, 0.5, 0.75))
        shown = (steps > 0) | (x_scale == "linear")
        steps, (low, median, high) = steps[shown], (np.where(np.isfinite(q), q, np.nan)[shown] for q in quantiles)
        ax.plot(steps, median, **style)
        ax.fill_between(steps, low, high, color=style["color"], alpha=0.18, linewidth=0)
        panel.explain(label, **style)
        medians.append(median)
        if np.isinf(quantiles[1]).any() and np.isfinite(median).any():
            last = np.flatnonzero(np.isfinite(median))[-1]
            ax.plot(steps[last], median[last], marker="x", color=style["color"], markersize=6)
            panel.explain_mark("half have diverged", marker="x", linestyle="")
        if panel.figure.predicted:
            panel.draw_predicted(
                steps, band(panel.tables, position, panel.figure.predicted, [0.5])[1][0][shown], style["color"]
            )
    panel.explain_mark("middle half of the runs", linewidth=6, alpha=0.25)
    panel.scale_axes(np.array([float(x_scale == "log")]), np.concatenate(medians))
    panel.label_axes("step", y)
    if not panel.figure.y_label:
        ax.set_ylabel(f"median {ax.get_ylabel()}")
