"""The plane of the first and last coordinates: paths over the contours, and clouds of steps."""

from typing import Any

import numpy as np

from saddlesim.analysis.bands import paths as traced_paths
from saddlesim.present.figures.panel import Panel

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def _axis_names(panel: Panel) -> tuple[str, str]:
    return "x₁", f"x{panel.tables.cells['d'].iloc[panel.positions[0]]}".translate(_SUBSCRIPTS)


def draw_contours(panel: Panel) -> None:
    tables, ax = panel.tables, panel.ax
    panel.label_axes(*_axis_names(panel))
    ax.grid(False)
    if tables.contours is None:
        return
    for row in tables.contours.filter(
        tables.contours["cell"].to_numpy() == tables.cells.index[panel.positions[0]]
    ).to_pylist():
        f = np.ma.masked_invalid(np.reshape(row["f"], (len(row["up"]), -1)))
        levels = np.unique(np.quantile(f.compressed(), np.linspace(0.1, 0.97, 14) ** 2)) if f.count() else np.empty(0)
        if len(levels) > 1:
            ax.contour(
                row["across"], row["up"], f, levels=levels, colors="0.75", linewidths=0.6, linestyles="solid", zorder=1
            )
        ax.set(xlim=(row["across"][0], row["across"][-1]), ylim=(row["up"][0], row["up"][-1]))


def paths(panel: Panel) -> None:
    draw_contours(panel)
    dot: dict[str, Any] = {"linestyle": "", "markeredgecolor": "black", "markeredgewidth": 0.7, "zorder": 3}
    for label, position, style in panel.each_cell():
        _, x = traced_paths(panel.tables, position)
        x = np.where(abs(x) < 1e100, x, np.nan)[:16]
        panel.ax.plot(x[:, :, 0].T, x[:, :, -1].T, color=style["color"], linewidth=0.6, alpha=0.65)
        panel.ax.plot(x[:, -1, 0], x[:, -1, -1], color=style["color"], marker="o", markersize=4.5, **dot)
        panel.ax.plot(x[:, 0, 0], x[:, 0, -1], color="white", marker="*", markersize=9, **dot)
        if len(panel.positions) > 1:
            panel.explain(label, **style)
    panel.explain_mark("start", color="white", marker="*", markersize=9, **dot)
    panel.explain_mark("last iterate", marker="o", markersize=4.5, **dot)


def cloud(panel: Panel) -> None:
    """The steps themselves over eta, which are A g, wherever two neighbouring steps were traced."""
    reach = []
    for label, position, style in panel.each_cell():
        steps, x = traced_paths(panel.tables, position)
        eta = panel.tables.cells.iloc[position].get("optimizer.eta", np.nan)
        moves = -np.diff(x, axis=1)[:, np.diff(steps) == 1][:, :, [0, -1]].reshape(-1, 2) / eta
        moves = moves[np.isfinite(moves).all(axis=1)]
        if len(moves) < 3:
            panel.say("This needs a constant η and a\ntrace of neighbouring steps")
            continue
        panel.ax.scatter(moves[:, 0], moves[:, 1], s=3, color=style["color"], alpha=0.3, linewidths=0, rasterized=True)
        variances, axes = np.linalg.eigh(np.cov(moves.T))
        turn = np.linspace(0, 2 * np.pi, 100)
        ellipse = moves.mean(axis=0)[:, None] + 2 * axes * np.sqrt(np.maximum(variances, 0)) @ [
            np.cos(turn),
            np.sin(turn),
        ]
        panel.ax.plot(*ellipse, color="black", linewidth=0.8)
        panel.explain_mark("two deviations", color="black", linewidth=0.8)
        if len(panel.positions) > 1:
            panel.explain(label, **style)
        reach.append(4 * np.sqrt(variances[-1]) + abs(moves.mean(axis=0)).max())
    if limit := max(reach, default=0):
        panel.ax.set(xlim=(-limit, limit), ylim=(-limit, limit), aspect="equal")
    across, up = _axis_names(panel)
    panel.label_axes(f"A g along {across}", f"A g along {up}")
