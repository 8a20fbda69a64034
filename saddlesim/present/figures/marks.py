"""The marks that mean the same in every kind of figure. Their sizes follow the style."""

from saddlesim.present.figures.style import GUIDE_COLOUR, LineOptions, marker_size, paper, thin_line

UNMATCHED = "some settings miss the level"


def hollow_mark(marker: str) -> LineOptions:
    """For a value that the axes cannot hold."""
    return LineOptions(
        linestyle="",
        marker=marker,
        markersize=marker_size(1.4),
        markerfacecolor=paper(),
        markeredgewidth=thin_line(),
        clip_on=False,
        zorder=3,
    )


def _around_a_point(marker: str) -> LineOptions:
    return LineOptions(
        linestyle="", marker=marker, markersize=marker_size(2.1), markerfacecolor="none", markeredgewidth=thin_line()
    )


def edge_mark() -> LineOptions:
    """A square around a point that rests on a best value at an end of its grid."""
    return _around_a_point("s")


def unmatched_mark() -> LineOptions:
    """A diamond around a tuned point, some of whose rival settings never meet the level of `equal`."""
    return _around_a_point("D")


def unfinished_mark() -> LineOptions:
    """A ring around a point some of whose runs did not finish."""
    return _around_a_point("o")


def leap_mark() -> LineOptions:
    """What makes a series' own marker hollow, where it rests on cells that leapt."""
    return LineOptions(linestyle="", markerfacecolor=paper(), markeredgewidth=thin_line())


def reference_line() -> LineOptions:
    return LineOptions(color=GUIDE_COLOUR, linestyle=":")
