"""The mathematics in labels, as small images inside the page. Only a label with some loads Matplotlib."""

from functools import cache
from io import BytesIO

from markupsafe import Markup
lazy import matplotlib as mpl
lazy from matplotlib.figure import Figure
lazy from matplotlib.font_manager import FontProperties
lazy from matplotlib.mathtext import MathTextParser

from saddlesim.present.maths import spans
from saddlesim.present.page.data_urls import data_url

_POINTS_PER_INCH = 72
_MATHS_POINTS = 10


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
    source = data_url("image/svg+xml", svg.getvalue())
    return Markup('<img alt="{}" style="{}" src="{}">').format(text, style, source)
