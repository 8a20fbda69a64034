"""Sizes, styles, legends, mathematics, fonts, and the numbers beside each figure."""

from itertools import combinations, pairwise

import matplotlib as mpl
import numpy as np
import pandas as pd
import pypdf
import pytest
from matplotlib import pyplot
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.colors import same_color
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.offsetbox import AnchoredOffsetbox
from matplotlib.text import Text
from numpy.testing import assert_allclose
from support import saddle

import saddlesim as ss
from saddlesim.present.figures.saving import save_figures

SWEEP = {"eta": [0.003, 0.006, 0.01], "beta": [0.9, 0.99]}
TITLE = "A heading that is a good deal too long for one line of a narrow column, with $\\eta + \\beta$ in it"


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")


@pytest.fixture(scope="module")
def result():
    return saddle([ss.SGD("eta"), ss.RMSProp("eta", beta="beta")], sweep=SWEEP, title=TITLE)


def font_types(path):
    fonts = pypdf.PdfReader(path).pages[0]["/Resources"]["/Font"]
    return {font.get_object()["/Subtype"] for font in fonts.values()}


@pytest.mark.parametrize(("size", "width"), [("column", 3.25), ("page", 6.75), ([4, 3.5], 4)])
def test_the_file_has_the_size_that_was_asked_for(result, tmp_path, size, width):
    with mpl.rc_context({"savefig.bbox": "tight"}):
        (path,) = save_figures(result.tables, tmp_path, "pdf", {"size": size})
    page = pypdf.PdfReader(path).pages[0].mediabox
    assert page.width == 72 * width and (isinstance(size, str) or page.height == 72 * size[1])
    assert font_types(path) == {"/Type0"}


@pytest.mark.parametrize("size", [None, "column", "page"])
@pytest.mark.parametrize(
    "keys", [{}, {"panels": "beta"}, {"kind": "comparison", "over": "eta"}, {"kind": "survival"}], ids=str
)
def test_nothing_is_cut_off_or_overlaps(result, size, keys):
    axes = np.atleast_1d(result.plot(size=size, y_label="a label of y that is far longer than its axis is", **keys))
    figure = axes[0].figure
    figure.draw_without_rendering()
    parts = [ax.get_tightbbox(bbox_extra_artists=[]) for ax in axes]
    parts += [artist.get_window_extent() for artist in [*figure.findobj(Legend), *figure.texts]]
    assert len(figure.findobj(Legend)) <= 1
    assert all(figure.bbox.padded(1).contains(*corner) for box in parts for corner in box.corners())
    assert not any(one.padded(-1).overlaps(other) for one, other in combinations(parts, 2))
    for ax in axes:
        notes = ax.findobj(AnchoredOffsetbox)
        assert len(notes) == ("panels" in keys)
        for note in notes:
            points = np.vstack([ax.transData.transform(line.get_xydata()) for line in ax.lines])
            assert note.get_window_extent().count_contains(points) == 0


def test_panels_side_by_side_share_their_axis_and_its_labels(result):
    left, right = result.plot(panels="optimizer", fit=False)
    assert left.get_ylim() == right.get_ylim()
    assert left.yaxis.label.get_visible() and not right.yaxis.label.get_visible()
    assert left.get_yticklabels() and not right.get_yticklabels()


def test_ticks_have_one_style_and_never_touch(result):
    def labels_in_view(ax):
        ax.figure.draw_without_rendering()
        low, high = ax.get_xlim()
        return [label for label in ax.get_xticklabels() if low <= label.get_position()[0] <= high]

    assert [label.get_text() for label in labels_in_view(result.plot(x="1e6 * eta"))][-1] == "10,000"
    for ax in result.plot(x="eta^2 / 1000", panels="beta", size=[4, 2], fit=False, heading=False):
        boxes = [label.get_window_extent() for label in labels_in_view(ax)]
        assert len(boxes) >= 2 and all(one.x1 + 3 < other.x0 for one, other in pairwise(boxes))


def test_each_of_several_panels_has_its_slopes_and_their_range(result):
    for ax, beta in zip(result.plot(panels="beta"), SWEEP["beta"], strict=True):
        (note,) = ax.findobj(AnchoredOffsetbox)
        heading, _, rmsprop = (text.get_text() for text in note.findobj(Text))
        medians = result.runs.query(f"beta == {beta}").groupby("eta")["steps"].median()
        slope, _ = np.polyfit(np.log(medians.index), np.log(medians), 1)
        assert heading == "slope, η from 0.003 to 0.01" and rmsprop.startswith(f"{slope:.2f} [".replace("-", "−"))


def test_panels_whose_series_one_legend_would_confuse_get_one_each():
    methods = [ss.RMSProp("eta"), ss.RMSProp(0.003, beta="beta", label="other")]
    axes = saddle(methods, sweep=SWEEP).plot(kind="survival", panels="optimizer")
    assert [len(ax.get_legend().get_texts()) for ax in axes] == [3, 2]


def test_a_size_that_is_too_small_is_refused(result):
    with pytest.raises(ss.InputError, match="no room for 2 panels"):
        result.plot(size=[1.5, 1], panels="beta")
    assert not pyplot.get_fignums()


def test_the_legend_goes_where_it_is_asked_to(result):
    def legend_and_axes(place):
        ax = result.plot(legend=place, fit=False)
        ax.figure.draw_without_rendering()
        (legend,) = ax.figure.findobj(Legend)
        return legend.get_window_extent(), ax.bbox

    legend, axes = legend_and_axes("below")
    assert legend.y1 < axes.y0
    legend, axes = legend_and_axes("right")
    assert legend.x0 > axes.x1
    legend, axes = legend_and_axes("lower left")
    assert axes.x0 < legend.x0 < legend.x1 < axes.x0 + 0.6 * axes.width and axes.y0 < legend.y0 < axes.y0 + 20
    assert not result.plot(legend=False).figure.findobj(Legend)
    assert not result.plot(Figure().subplots(), legend=False).get_legend()
    assert result.plot(heading=False).figure.get_suptitle() == ""


def test_a_legend_stays_inside_the_users_axes(result):
    ax = result.plot(Figure(figsize=(3.25, 3)).subplots())
    box = ax.get_legend().get_window_extent()
    assert ax.bbox.x0 <= box.x0 and box.x1 <= ax.bbox.x1


def test_slopes_give_way_where_a_legend_would_hide_the_curves(result, notes):
    for ax in (result.plot(Figure(figsize=(3.25, 2)).subplots()), result.plot(size=[3.25, 1.8], legend="best")):
        assert [text.get_text() for text in ax.get_legend().get_texts()][:2] == ["sgd", "rmsprop, β = 0.9"]
    assert ["slopes are left out" in line for line in notes()] == [True, True]


def test_long_names_leave_a_narrow_comparison_its_axes():
    names = [f"{method} with a name that goes on and on" for method in ("One", "Another")]
    result = saddle([ss.RMSProp("eta", label=name) for name in names], sweep={"eta": SWEEP["eta"]})
    ax = result.plot(kind="comparison", over="eta", size="column")
    ax.figure.draw_without_rendering()
    first, second = (label.get_window_extent() for label in ax.get_yticklabels())
    assert ax.bbox.width > ax.figure.bbox.width / 3 and not first.overlaps(second)


def test_a_backslash_that_became_an_escape_is_refused(result):
    with pytest.raises(ss.InputError, match=r"x_label: .* control character where a backslash was meant"):
        result.plot(x_label="step $\beta$")
    with pytest.raises(ss.InputError, match="control character"):
        ss.SGD(label="SGD, $1 + \tau$")


def test_the_users_settings_are_followed_and_left_as_they_were(result, tmp_path):
    mine = {
        "font.size": 13, "lines.linewidth": 3, "axes.grid": True, "figure.figsize": [9, 5],
        "axes.prop_cycle": mpl.cycler(color=["red", "lime"]),
    }  # fmt: skip
    with mpl.rc_context(mine):
        before = dict(mpl.rcParams)
        ax, in_print = result.plot(), result.plot(size="page", style="fast")
        ax.figure.savefig(tmp_path / "a.pdf")
        result.save_figures(tmp_path)
        assert dict(mpl.rcParams) == before
    assert ax.xaxis.label.get_fontsize() == in_print.xaxis.label.get_fontsize() == 13
    assert {line.get_linewidth() for line in ax.lines} == {3} and ax.get_xgridlines()[0].get_visible()
    assert [line.get_color() for line in ax.lines] == ["red", "lime", "lime"]
    assert ax.figure.get_size_inches().tolist() == [9, 5]


def test_a_style_is_a_name_a_file_or_a_table(result, tmp_path):
    (tmp_path / "mine.mplstyle").write_text("font.size: 6.5\nlines.linewidth: 2\n")
    ax = result.plot(style=["dark_background", tmp_path / "mine.mplstyle", {"lines": {"linewidth": 0.4}}])
    assert same_color(ax.figure.get_facecolor(), "black") and same_color(ax.xaxis.label.get_color(), "white")
    assert ax.xaxis.label.get_fontsize() == 6.5 and ax.lines[0].get_linewidth() == 0.4


@pytest.mark.filterwarnings("error")
def test_a_font_without_greek_letters_still_gets_them(result, tmp_path):
    result.plot(style={"font.family": "serif", "font.serif": "cmr10"}).figure.savefig(tmp_path / "a.pdf")
    page = pypdf.PdfReader(tmp_path / "a.pdf").pages[0]
    names = " ".join(font.get_object()["/BaseFont"] for font in page["/Resources"]["/Font"].values())
    assert "Cmr10" in names and "η" in page.extract_text()


def test_a_figure_that_the_user_saves_has_fonts_that_journals_accept(result, tmp_path):
    figure = result.plot().figure
    figure.savefig(tmp_path / "a.pdf")
    assert font_types(tmp_path / "a.pdf") == {"/Type0"}
    with PdfPages(tmp_path / "pages.pdf") as pages:  # it embeds fonts later, by the user's own rcParams
        pages.savefig(figure)
    assert "median steps to stop" in pypdf.PdfReader(tmp_path / "pages.pdf").pages[0].extract_text()


def test_mathematics_is_set_and_prices_are_not(result, tmp_path):
    labels = {"x_label": r"step $\eta^{2/3}$", "y_label": r"from $5 to \$10", "title": r"$\nonsense$"}
    result.plot(heading=False, **labels).figure.savefig(tmp_path / "a.pdf")
    text = pypdf.PdfReader(tmp_path / "a.pdf").pages[0].extract_text()
    assert "from $5 to $10" in text and r"$\nonsense$" in text and "\\eta" not in text and "2/3" in text


def test_a_users_latex_setting_does_not_break_our_labels(result, tmp_path):
    with mpl.rc_context({"text.usetex": True}):
        ax = result.plot(Figure().subplots())
    assert not any(text.get_usetex() for text in ax.findobj(Text) if text.get_text())


def test_the_numbers_are_beside_the_figure(result, tmp_path):
    (path,) = save_figures(result.tables, tmp_path, "png", {"name": "escape", "x": "eta", "predicted": "2 / eta"})
    numbers, summary = pd.read_csv(path.with_suffix(".csv")), result.summary().sort_values(["beta", "eta"])
    numbers = numbers.sort_values(["series", "x"])
    assert path.name == "escape.png" and set(numbers["x_label"]) == {"η"}
    assert numbers["series"].unique().tolist() == ["rmsprop, β = 0.9", "rmsprop, β = 0.99", "sgd"]
    assert_allclose(numbers[["x", "y", "y_low", "y_high"]], summary[["eta", "median", "median_low", "median_high"]])
    assert_allclose(numbers["predicted"], 2 / numbers["x"])
    sgd = numbers.query("series == 'sgd'")
    assert_allclose(sgd[["slope", "slope_from"]], [[np.polyfit(np.log(sgd["x"]), np.log(sgd["y"]), 1)[0], 0.003]] * 3)


@pytest.mark.parametrize("name", ["digits", "summary"])
def test_the_numbers_never_take_the_place_of_another_table(result, tmp_path, name):
    (tmp_path / "digits.csv").write_text("a,b\n1,2\n")
    for _ in range(2):
        save_figures(result.tables, tmp_path, "png", {"name": name})
    assert (tmp_path / "digits.csv").read_text() == "a,b\n1,2\n"
    assert {path.name for path in tmp_path.glob("*.csv")} == {"digits.csv", f"{name}-2.csv"}


def test_the_numbers_of_outdated_results_go_with_their_figure(tmp_path):
    saddle(out=tmp_path).save_figures(tmp_path)
    saddle(out=tmp_path, runs=64)
    assert [path.parent.parent.name for path in tmp_path.rglob("survival.*")] == ["outdated"] * 2


def test_a_folder_of_figures_may_begin_with_a_tilde(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    (path,) = saddle().save_figures("~/paper")
    assert path.parent == tmp_path / "home" / "paper" and path.exists() and not (tmp_path / "~").exists()
