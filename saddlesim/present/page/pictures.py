"""The page's figures, which lie inside it."""

import mimetypes
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from PIL import Image

from saddlesim.analysis.figure_files import requests_by_file
from saddlesim.present.captions import figure_caption
from saddlesim.present.figures.saving import save_figures
from saddlesim.present.page.data_urls import data_url
from saddlesim.storage.tables import Tables

_DPI_IF_UNSTATED = 100  # a GIF has none


class Picture(NamedTuple):
    """One file of figures."""

    name: str
    source: str
    inches: float  # its width
    caption: list[str]


def pictures(tables: Tables) -> list[Picture]:
    """The scenario's figures and animations, with their captions."""
    found = []
    with TemporaryDirectory() as folder:
        paths = save_figures(tables, Path(folder))
        for path, parts in zip(paths, requests_by_file(tables).values(), strict=True):
            with Image.open(path) as image:
                dpi, _ = image.info.get("dpi", (_DPI_IF_UNSTATED, _DPI_IF_UNSTATED))
                inches = image.width / dpi
            name = f"{path.stem} (animation)" if parts[0].kind == "animation" else path.stem
            source = data_url(mimetypes.guess_type(path)[0], path.read_bytes())
            found.append(Picture(name, source, inches, figure_caption(tables, parts)))
    return found
