"""The page's pictures, which lie inside it: its figures, and the mathematics in labels."""

import mimetypes
from base64 import b64encode
from functools import cache
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import matplotlib as mpl
from markupsafe import Markup
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.mathtext import MathTextParser
from PIL import Image

from saddlesim.analysis.figure_files import requests_by_file
from saddlesim.present.captions import figure_caption
from saddlesim.present.figures.saving import save_figures
from saddlesim.present.maths import spans
from saddlesim.storage.tables import Tables

_DPI_IF_UNSTATED = 100  # a GIF has none
_POINTS_PER_INCH = 72
_MATHS_POINTS = 10


class Picture(NamedTuple):
    """One file of figures."""

    name: str
    source: str
    inches: float  # its width
    caption: list[str]


def _data_url(media_type: str | None, contents: bytes) -> str:
    return f"data:{media_type};base64,{b64encode(contents).decode()}"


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
            source = _data_url(mimetypes.guess_type(path)[0], path.read_bytes())
            found.append(Picture(name, source, inches, figure_caption(tables, parts)))
    return found


def with_maths(label: str) -> Markup:
    """A label as HTML. Its mathematics is set as in the figures, and all else is escaped."""
    return Markup().join(_formula(span.text) if span.is_maths else span.text for span in spans(label))


@cache
def _formula(formula: str) -> Markup:
    text, font, svg = f"${formula}$", FontProperties(size=_MATHS_POINTS), BytesIO()
    with mpl.rc_context({"svg.fonttype": "path", "svg.hashsalt": "saddlesim", "savefig.bbox": "standard"}):
        width, height, depth, *_ = MathTextParser("path").parse(text, dpi=_POINTS_PER_INCH, prop=font)
        width, height = max(width, 1), max(height, 1)
        figure = Figure(figsize=(width / _POINTS_PER_INCH, height / _POINTS_PER_INCH))
        figure.text(0, depth / height, text, fontproperties=font, color="black", usetex=False, parse_math=True)
        figure.savefig(svg, format="svg", transparent=True, metadata={"Date": None})
    style = f"width: {width / _MATHS_POINTS:.3f}em; vertical-align: {-depth / _MATHS_POINTS:.3f}em"
    source = _data_url("image/svg+xml", svg.getvalue())
    return Markup('<img alt="{}" style="{}" src="{}">').format(text, style, source)
