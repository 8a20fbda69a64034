"""A result's figures as files."""

from pathlib import Path

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from saddlesim.analysis.figure_files import requests_by_file
from saddlesim.errors import InputError, unknown
from saddlesim.files import replacing
from saddlesim.present.figures.animation import save_gif
from saddlesim.present.figures.layout import draw_figure
from saddlesim.present.figures.style import styled
from saddlesim.storage.tables import Tables

# By format. With no date in them, the same results give the same files.
_METADATA: dict[str, dict[str, None]] = {"png": {}, "pdf": {"CreationDate": None}, "svg": {"Date": None}}


def save_figures(tables: Tables, folder: Path, file_format: str = "png") -> list[Path]:
    """Write the scenario's figures into a folder, and return their paths. An animation is always a GIF."""
    if file_format not in _METADATA:
        raise unknown("format", file_format, _METADATA)
    if folder.is_file():
        raise InputError(f"{folder} is a file; choose a folder for the figures")
    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    for name, requests in requests_by_file(tables).items():
        animated = requests[0].kind == "animation"
        path = folder / (name if animated else f"{name}.{file_format}")
        with styled(), replacing(path) as draft:
            # A figure on a canvas of its own needs no display, and stays out of pyplot's list.
            figure = FigureCanvasAgg(Figure()).figure
            panels = draw_figure(figure, tables, requests)
            if animated:
                save_gif(figure, panels, draft)
            else:
                figure.savefig(draft, format=file_format, metadata=_METADATA[file_format])
        paths.append(path)
    return paths
