"""A GIF of the traced runs moving over the contours."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from PIL import Image

from saddlesim.present.figures.panel import Panel
from saddlesim.present.figures.plane import paths_in_plane
from saddlesim.present.figures.style import LineOptions

_MOST_FRAMES = 80
_MILLISECONDS_PER_FRAME = 70
_DPI = 100
_COLOURS = 96
_DOT = LineOptions(linestyle="", marker="o", markersize=2.5, alpha=0.6, markeredgewidth=0)


@dataclass
class _Swarm:
    """The dots of one cell's runs, and their coordinates by run and traced step."""

    dots: Line2D
    steps: np.ndarray
    across: np.ndarray
    up: np.ndarray

    def move_to(self, step: float) -> None:
        latest = np.searchsorted(self.steps, step, side="right") - 1
        self.dots.set_data(self.across[:, latest], self.up[:, latest])


def _swarms(panel: Panel) -> list[_Swarm]:
    swarms = []
    for _, position, style in panel.each_cell():
        steps, across, up = paths_in_plane(panel, position)
        if len(across):
            (dots,) = panel.ax.plot(across[:, 0], up[:, 0], animated=True, **_DOT | LineOptions(color=style["color"]))
            swarms.append(_Swarm(dots, steps, across, up))
    return swarms


def _steps_to_show(swarms: list[_Swarm]) -> np.ndarray:
    """An even selection from the steps of the trace that goes on longest."""
    steps = max((swarm.steps for swarm in swarms), key=np.max, default=np.zeros(1))
    chosen = np.linspace(0, len(steps) - 1, _MOST_FRAMES).round().astype(int)
    return steps[np.unique(chosen)]


def _frames(figure: Figure, panels: list[Panel]) -> list[Image.Image]:
    """The contours are drawn once, and each frame adds its dots to a copy of them."""
    swarms = [swarm for panel in panels for swarm in _swarms(panel)]
    clocks = [panel.ax.text(0.03, 0.03, "", transform=panel.ax.transAxes, animated=True) for panel in panels]
    figure.set_dpi(_DPI)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    background = canvas.copy_from_bbox(figure.bbox)
    frames = []
    for step in _steps_to_show(swarms):
        canvas.restore_region(background)
        for swarm in swarms:
            swarm.move_to(step)
            figure.draw_artist(swarm.dots)
        for clock in clocks:
            clock.set_text(f"step {step:,.0f}")
            figure.draw_artist(clock)
        rgba = np.array(canvas.buffer_rgba())
        frames.append(Image.fromarray(rgba[:, :, :3]))
    return frames


def save_gif(figure: Figure, panels: list[Panel], path: Path) -> None:
    """Animate panels whose contours have been drawn, and write the GIF."""
    frames = _frames(figure, panels)
    # With one palette for all frames, the background does not flicker.
    palette = frames[len(frames) // 2].quantize(_COLOURS)
    frames = [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]
    frames[0].save(
        path, format="GIF", save_all=True, append_images=frames[1:], duration=_MILLISECONDS_PER_FRAME, loop=0
    )
