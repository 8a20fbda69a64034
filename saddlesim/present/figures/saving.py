"""A result's figures as files."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import matplotlib as mpl
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure as Canvas

from saddlesim.errors import InputError, unknown
from saddlesim.files import replacing
from saddlesim.present.figures.layout import default_figure, draw
from saddlesim.present.figures.style import RC
from saddlesim.scenario.queries import Figure
from saddlesim.storage.tables import Tables

# With no date in them, the same results give the same files.
FORMATS: dict[str, dict] = {"png": {}, "pdf": {"CreationDate": None}, "svg": {"Date": None}}


@contextmanager
def styled() -> Iterator[None]:
    with mpl.rc_context(RC), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Data has no positive values")  # the panel says so itself
        yield


def requested(tables: Tables) -> dict[str, list[Figure]]:
    """The scenario's figures by file name. Those that share a name are the rows of one file."""
    files: dict[str, list[Figure]] = {}
    for figure in [Figure.read(table) for table in tables.scenario["figure"]] or [default_figure(tables)]:
        name = figure.name or (figure.kind if figure.kind not in files else f"{figure.kind}_{len(files) + 1}")
        files.setdefault(name + ".gif" * (figure.kind == "animation"), []).append(figure)
    return files


def save_figures(tables: Tables, folder: Path, format: str = "png") -> list[Path]:
    if format not in FORMATS:
        raise unknown("format", format, FORMATS)
    if folder.is_file():
        raise InputError(f"{folder} is a file; choose a folder for the figures")
    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    for name, figures in requested(tables).items():
        animated = figures[0].kind == "animation"
        paths.append(folder / (name if animated else f"{name}.{format}"))
        with styled(), replacing(paths[-1]) as draft:
            canvas = FigureCanvasAgg(Canvas()).figure
            panels = draw(canvas, tables, figures)
            if animated:
                from saddlesim.present.figures.animation import save_gif

                save_gif(canvas, panels, draft)
            else:
                canvas.savefig(draft, format=format, metadata=FORMATS[format])
    return paths
