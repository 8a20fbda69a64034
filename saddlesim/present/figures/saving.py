"""A result's figures as files, each with its numbers beside it."""

from collections.abc import Mapping
from pathlib import Path

from matplotlib.backends.backend_agg import FigureCanvasAgg

from saddlesim.analysis.amending import amended_file, chosen_figure
from saddlesim.analysis.figure_files import look_of, requests_by_file
from saddlesim.analysis.keys import OF_A_FILE
from saddlesim.errors import InputError, located, unknown
from saddlesim.files import replacing
from saddlesim.present.figures.animation import save_gif
from saddlesim.present.figures.layout import draw_figure
from saddlesim.present.figures.numbers import numbers_of
from saddlesim.present.figures.style import settings_for, styled
from saddlesim.present.figures.styled_figure import StyledFigure
from saddlesim.scenario.queries import FigureRequest
from saddlesim.storage.csv_files import numbers_file, write_csv
from saddlesim.storage.folder import FIGURE_FORMATS
from saddlesim.storage.tables import Tables

# By format. With no date in them, the same results give the same files.
_METADATA: dict[str, dict[str, None]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


def _files(tables: Tables, keys: Mapping[str, object]) -> dict[str, list[FigureRequest]]:
    """Keys about the look alone apply to every figure. Any other makes it the one figure that `plot` would draw."""
    if not keys:
        return requests_by_file(tables)
    if set(keys) <= set(OF_A_FILE):
        return {name: amended_file(tables, parts, keys) for name, parts in requests_by_file(tables).items()}
    return dict([chosen_figure(tables, keys)])


def _save(tables: Tables, requests: list[FigureRequest], path: Path, file_format: str) -> None:
    settings = settings_for(look_of(requests))
    with styled(settings), replacing(path) as draft:
        # A figure on a canvas of its own needs no display, and stays out of pyplot's list.
        figure = FigureCanvasAgg(StyledFigure(settings=settings)).figure
        panels = draw_figure(figure, tables, requests)
        if requests[0].kind == "animation":
            save_gif(figure, panels, draft)
        else:
            figure.savefig(draft, format=file_format, metadata=_METADATA.get(file_format, {}))
            write_csv(numbers_file(path.parent, path.stem), numbers_of(panels))


def save_figures(
    tables: Tables, folder: Path, file_format: str = "png", keys: Mapping[str, object] | None = None
) -> list[Path]:
    """Write the scenario's figures into a folder, and return their paths. `Result.save_figures` has the details."""
    if file_format not in FIGURE_FORMATS:
        raise unknown("format", file_format, FIGURE_FORMATS)
    if folder.is_file():
        raise InputError(f"{folder} is a file; choose a folder for the figures")
    files = _files(tables, keys or {})
    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    for name, requests in files.items():
        path = folder / (name if requests[0].kind == "animation" else f"{name}.{file_format}")
        with located(f"figure {name}"):
            _save(tables, requests, path, file_format)
        paths.append(path)
    return paths
