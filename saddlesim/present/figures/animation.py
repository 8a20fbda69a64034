"""A GIF of the traced runs moving over the contours."""

from pathlib import Path

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from saddlesim.analysis.bands import paths
from saddlesim.present.figures.panel import Panel

_FRAMES, _MILLISECONDS = 80, 70


def save_gif(canvas: Figure, panels: list[Panel], path: Path) -> None:
    """The contours are drawn once, and each frame adds its dots to a copy of them."""
    clouds, clocks = [], []
    for panel in panels:
        for _, position, style in panel.each_cell():
            steps, x = paths(panel.tables, position)
            if len(x):
                dots = panel.ax.plot(
                    x[:, 0, 0],
                    x[:, 0, -1],
                    "o",
                    color=style["color"],
                    markersize=2.5,
                    alpha=0.6,
                    markeredgewidth=0,
                    animated=True,
                )
                clouds.append((dots[0], steps, x))
        clocks.append(panel.ax.text(0.03, 0.03, "", transform=panel.ax.transAxes, animated=True))
    canvas.set_dpi(100)
    surface = FigureCanvasAgg(canvas)
    surface.draw()
    background, frames = surface.copy_from_bbox(canvas.bbox), []
    times = max((steps for _, steps, _ in clouds), key=np.max, default=np.zeros(1))
    for time in times[np.unique(np.linspace(0, len(times) - 1, _FRAMES).round().astype(int))]:
        surface.restore_region(background)
        for line, steps, x in clouds:
            k = np.searchsorted(steps, time, side="right") - 1
            line.set_data(x[:, k, 0], x[:, k, -1])
            canvas.draw_artist(line)
        for clock in clocks:
            clock.set_text(f"step {time:,.0f}")
            canvas.draw_artist(clock)
        frames.append(Image.fromarray(np.array(surface.buffer_rgba())[:, :, :3]))
    shades = frames[len(frames) // 2].quantize(96)
    first, *rest = (frame.quantize(palette=shades, dither=Image.Dither.NONE) for frame in frames)
    first.save(path, format="GIF", save_all=True, append_images=rest, duration=_MILLISECONDS, loop=0)
