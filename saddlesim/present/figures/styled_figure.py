"""A Matplotlib figure that keeps its style after the call that drew it."""

from typing import Any, override

from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from saddlesim.present.figures.style import TRUETYPE, Settings, styled


class StyledFigure(Figure):
    """Matplotlib reads many rcParams only when it shows or saves a figure, such as which fonts to embed."""

    def __init__(self, *, settings: Settings, **options: Any) -> None:
        self.settings = settings
        with styled(settings):
            super().__init__(**options)

    def _without_font_type(self) -> Settings:
        return {key: value for key, value in self.settings.items() if key not in TRUETYPE}

    @override
    def draw(self, renderer: RendererBase) -> None:
        with styled(self._without_font_type()):
            super().draw(renderer)

    @override
    def savefig(self, fname: Any, **options: Any) -> None:
        # A PdfPages embeds its fonts when it is closed, by the user's rcParams, and the text must be encoded to match.
        with styled(self._without_font_type() if isinstance(fname, PdfPages) else self.settings):
            super().savefig(fname, **options)
