"""Points with intervals against a swept value: scaling laws, their local slopes, and ridges of best values."""

from typing import Any

import numpy as np

from saddlesim.analysis import fits
from saddlesim.analysis.censored import Estimate
from saddlesim.analysis.curves import Curve
from saddlesim.analysis.resampling import estimate
from saddlesim.analysis.samples import is_per_run
from saddlesim.present.figures.panel import Panel
from saddlesim.present.figures.style import GUIDE, symbols, text

Style = dict[str, Any]


def styled_curves(panel: Panel) -> list[tuple[Curve, Style]]:
    curves = panel.answers.curves(panel.positions)
    return list(zip(curves, panel.palette.styles([(curve.name, curve.positions[0]) for curve in curves]), strict=True))


def draw_points(panel: Panel, x: np.ndarray, y: Estimate, style: Style, top: np.ndarray | None = None) -> None:
    """An interval with no end is drawn as far as the budget, or else not at all on that side."""
    value, low, high = (np.where(np.isfinite(y[0]), part, np.nan) for part in y)
    high = np.where(np.isfinite(high), high, value if top is None else np.maximum(top, value))
    floor = 0 if panel.ax.get_yscale() == "log" else -np.inf
    panel.ax.vlines(x, np.where(low > floor, low, value), high, color=style["color"], linewidth=0.9)
    panel.ax.plot(x, np.where(value > floor, value, np.nan), **style)


def exponent_text(x: np.ndarray, draws: np.ndarray) -> str:
    slope, low, high = estimate(fits.power_law(x, draws)[0])
    interval = f" [{low:.2f}, {high:.2f}]" if np.isfinite(low) and np.isfinite(high) else ""
    return f": slope {slope:.2f}{interval}".replace("-", "−") if np.isfinite(slope) else ""


def _mark_unfinished(panel: Panel, curve: Curve, style: Style, budgets: np.ndarray | None) -> None:
    ax, value = panel.ax, curve.y[0]
    hollow: Style = {"linestyle": "", "markerfacecolor": "white", "markersize": 6, "clip_on": False, "zorder": 3}
    edge = {"transform": ax.get_xaxis_transform(), "color": style["color"], **hollow}
    lost = np.array([np.mean(s) for s in panel.answers.samples("status == 'diverged'", curve.first_cells)]) >= 0.5
    for cells, marker, label in ((lost, "X", "diverged"), (~lost, "^", "not reached in max_steps")):
        if (beyond := cells & (value == np.inf)).any():
            size = {"markersize": 1.5 * style["markersize"] + 1, "marker": marker}
            if budgets is None:
                ax.plot(curve.x[beyond], np.ones(beyond.sum()), **edge | size)
            else:
                ax.plot(curve.x[beyond], budgets[beyond], color=style["color"], **hollow | size)
            panel.explain_mark(label if budgets is not None or marker == "X" else "unfinished", marker=marker, **hollow)
    if (zero := value <= 0).any() and ax.get_yscale() == "log":
        ax.plot(curve.x[zero], np.zeros(zero.sum()), marker="v", **edge)
        panel.explain_mark("met at the start" if panel.shows_time else "zero or less", marker="v", **hollow)
    if not curve.reduces:
        partly = np.isfinite(value) & [
            np.isinf(s).any() for s in panel.answers.samples(panel.answers.y, curve.first_cells)
        ]
        if partly.any():
            ring: Style = {
                "linestyle": "",
                "marker": "o",
                "markersize": 8,
                "markerfacecolor": "none",
                "markeredgewidth": 0.7,
            }
            ax.plot(curve.x[partly], value[partly], color=style["color"], **ring)
            panel.explain_mark("some runs unfinished", **ring)


def draw_prediction(panel: Panel, curve: Curve, colour: Any) -> None:
    if panel.figure.predicted:
        panel.draw_predicted(curve.x, panel.answers.numbers(panel.figure.predicted, curve.first_cells), colour)


def draw_reference(panel: Panel, x: np.ndarray, y: np.ndarray) -> None:
    """A line of the figure's `slope`, with its constant chosen to lie just above the points."""
    slope, usable = panel.figure.slope, np.isfinite(fits.log(x) + fits.log(y))
    if slope is not None and usable.any():
        ends = np.array([x[usable].min(), x[usable].max()])
        line = 1.8 * np.max(y[usable] / x[usable] ** slope) * ends**slope
        panel.ax.plot(ends, line, color=GUIDE, linestyle=":", linewidth=1)
        panel.explain_mark(text(panel.figure.slope_label or f"slope {slope:.3g}"), linestyle=":", linewidth=1)


def _say_if_empty(panel: Panel, y: np.ndarray) -> None:
    if panel.shows_time and (y == 0).all():
        panel.say("The start already meets the rule:\nthe median run takes 0 steps")
    elif not np.isfinite(y).any():
        panel.say(
            "No median was reached\nwithin max_steps"
            if panel.shows_time and np.isinf(y).any()
            else "No cell has a finite value"
        )


def scaling(panel: Panel) -> None:
    figure, answers, curves = panel.figure, panel.answers, styled_curves(panel)
    assert figure.x
    x, y = (np.concatenate(parts) for parts in zip(*((curve.x, curve.y[0]) for curve, _ in curves), strict=True))
    budget = panel.tables.cells["max_steps"].to_numpy(float)
    panel.scale_axes(x, budget if panel.shows_time else y)
    panel.ax.update_datalim([(value, 1) for value in x[np.isfinite(x)]], updatey=False)
    log_log = panel.ax.get_xscale() == panel.ax.get_yscale() == "log"
    if panel.shows_time and not (y > 0).any():
        panel.ax.set_ylim(1, max(budget.max(), 10))
    for curve, style in curves:
        budgets = budget[curve.first_cells] if panel.shows_time else None
        draw_points(panel, curve.x, curve.y, style, None if curve.reduces else budgets)
        if is_per_run(panel.tables, figure.x):
            panel.ax.hlines(
                np.where(np.isfinite(curve.y[0]), curve.y[0], np.nan),
                *answers.exact(figure.x, curve.first_cells)[1:],
                color=style["color"],
                linewidth=0.9,
            )
        _mark_unfinished(panel, curve, style, budgets)
        draw_prediction(panel, curve, style["color"])
        fitted = log_log and (not is_per_run(panel.tables, figure.x) if figure.fit is None else figure.fit)
        panel.explain(
            panel.caption(curve.name, curve.positions[0]) + (exponent_text(curve.x, curve.draws) if fitted else ""),
            **style,
        )
    draw_reference(panel, x, y)
    _say_if_empty(panel, y)
    panel.label_axes(figure.x, answers.y, statistic=True)


def slopes(panel: Panel) -> None:
    assert panel.figure.x
    panel.ax.set_xscale("log")
    for curve, style in styled_curves(panel):
        panel.ax.update_datalim([(value, 1) for value in curve.x[curve.x > 0]], updatey=False)
        x, draws = fits.local_slopes(curve.x, curve.draws)
        draw_points(panel, x, estimate(draws), style)
        panel.explain(panel.caption(curve.name, curve.positions[0]), **style)
        if panel.figure.predicted:
            x, predicted = fits.local_slopes(
                curve.x, panel.answers.numbers(panel.figure.predicted, curve.first_cells)[None]
            )
            panel.draw_predicted(x, predicted[0], style["color"])
    if panel.figure.slope is not None:
        panel.ax.axhline(panel.figure.slope, color=GUIDE, linestyle=":", linewidth=1)
        panel.explain_mark(
            text(panel.figure.slope_label or f"slope {panel.figure.slope:.3g}"), linestyle=":", linewidth=1
        )
    panel.label_axes(panel.figure.x, "local slope")


def ridge(panel: Panel) -> None:
    figure, curves = panel.figure, styled_curves(panel)
    assert figure.x and figure.over
    x, best = (np.concatenate(parts) for parts in zip(*((curve.x, curve.best[0]) for curve, _ in curves), strict=True))
    panel.scale_axes(x, best)
    for curve, style in curves:
        draw_points(panel, curve.x, estimate(curve.best), style)
        draw_prediction(panel, curve, style["color"])
        fit = exponent_text(curve.x, curve.best) if figure.fit is not False else ""
        panel.explain(panel.caption(curve.name, curve.positions[0]) + fit, **style)
    draw_reference(panel, x, best)
    if not np.isfinite(best).any():
        panel.say("Every best value lies\nat an end of the range")
    panel.label_axes(figure.x, f"best {figure.over_label or symbols(figure.over)}")
