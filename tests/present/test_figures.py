"""Each kind of figure is held to the numbers in `result.runs` and `result.paths()`."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from support import saddle

import saddlesim as ss
from saddlesim.analysis.figure_files import requests_by_file
from saddlesim.present.figures.animation import save_gif
from saddlesim.present.figures.layout import draw_figure

ETAS = [0.003, 0.006, 0.01]
BETAS = [0.9, 0.99]
SGD = "optimizer == 'sgd'"
RMSPROP = "optimizer == 'rmsprop'"
ONE_CELL = "optimizer == 'rmsprop' and eta == 0.01 and beta == 0.9"
EVERY_KIND = [
    {"kind": "scaling", "x": "eta", "panels": "beta", "predicted": "predicted_steps", "slope": -1},
    {"kind": "scaling", "x": "f - f_star", "over": "eta"},
    {"kind": "comparison", "over": "eta"},
    {"kind": "slopes", "x": "eta", "lines": {"here": 0.005}},
    {"kind": "heatmap", "x": "eta", "over": "1 - beta"},
    {"kind": "ridge", "x": "beta", "over": "eta"},
    {"kind": "survival", "panels": "optimizer"},
    {"kind": "trace", "y": "grad_norm"},
    {"kind": "paths", "where": ONE_CELL},
    {"kind": "cloud", "where": ONE_CELL},
    {"kind": "animation", "where": ONE_CELL},
]
OUTCOMES = {
    "usual": {},
    "censored": {"max_steps": 5},
    "instant": {"stop": ss.SecondOrder(0.1)},
    "diverged": {"start": [3, 3]},  # for SGD
}


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")


@cache
def sweep(outcome="usual", every_kind=False):
    methods = [ss.SGD("eta"), ss.RMSProp("eta", beta="beta")]
    keys = {"sweep": {"eta": ETAS, "beta": BETAS}, "trace": {"points": 40}, "figures": EVERY_KIND if every_kind else []}
    return saddle(methods, **keys, **OUTCOMES[outcome])


@cache
def cut_short():
    """One cell with a budget that only three quarters of its runs meet."""
    budget = int(saddle().runs["steps"].quantile(0.75))
    return saddle(ss.RMSProp("eta"), sweep={"eta": [0.003]}, max_steps=budget), budget


def medians(column, where):
    return sweep().runs.query(where).groupby("eta")[column].median()


def legend(ax):
    (box,) = ax.figure.findobj(Legend)
    return [text.get_text() for text in box.get_texts()]


def notes(ax):
    return " ".join(text.get_text() for text in ax.texts)


def marked(ax, marker):
    (line,) = [line for line in ax.lines if line.get_marker() == marker]
    return line.get_xydata()


def line_with(ax, linestyle):
    (line,) = [line for line in ax.lines if line.get_linestyle() == linestyle]
    return line.get_xydata()


def test_scaling_shows_the_medians_their_intervals_and_their_slope():
    _, ax = pyplot.subplots()
    assert sweep().plot(ax, x="eta", where=SGD) is ax
    steps = medians("steps", SGD)
    assert_array_equal(ax.lines[0].get_xydata(), np.column_stack([ETAS, steps]))
    intervals = np.array(ax.collections[0].get_segments())[:, :, 1]
    assert_array_equal(intervals, sweep().summary().query(SGD)[["median_low", "median_high"]])
    assert ax.get_xscale() == ax.get_yscale() == "log"
    slope, _ = np.polyfit(np.log(ETAS), np.log(steps), 1)
    assert legend(ax)[0].startswith(f"sgd: slope −{-slope:.2f} [")
    assert ax.get_legend().get_title().get_text() == "slopes for η from 0.003 to 0.01"


def test_a_fit_can_be_over_a_part_of_the_range():
    ax = sweep().plot(x="eta", where=SGD, fit=[0.005, 1])
    steps = medians("steps", SGD).to_numpy()
    slope = np.log(steps[2] / steps[1]) / np.log(ETAS[2] / ETAS[1])
    assert legend(ax)[0].startswith(f"sgd: slope −{-slope:.2f} [") and len(ax.lines[0].get_xdata()) == 3
    assert ax.get_legend().get_title().get_text() == "slopes for η from 0.006 to 0.01"
    assert legend(sweep().plot(x="eta", where=SGD, fit=[1, 2])) == ["sgd"]


def test_a_curve_that_turns_gets_a_slope_only_if_asked():
    keys = {"x": "eta", "y": "1 + 1e4 * abs(eta - 0.006)", "where": SGD}
    assert legend(sweep().plot(**keys)) == ["sgd"] and "slope" in legend(sweep().plot(fit=True, **keys))[0]


def test_a_point_that_was_not_reached_is_no_turn():
    result = saddle(ss.SGD("eta"), sweep={"eta": [0.003, 0.006, 0.01, 5]})
    assert result.summary()["diverged"].iloc[-1] == 32 and "slope" in legend(result.plot())[0]


def test_a_slope_says_if_it_has_no_interval_or_another_range():
    few = saddle(ss.SGD("eta"), sweep={"eta": ETAS}, runs=3)
    assert legend(few.plot())[0].endswith("(no interval)")
    ax = sweep().plot(x="eta", where="optimizer == 'rmsprop' or eta > 0.005", fit=True)
    assert [label.partition("]")[2] for label in legend(ax)] == [", for 0.006 to 0.01", "", ""]


@pytest.mark.parametrize("keys", [{"kind": "heatmap", "x": "eta", "over": "beta"}, {"x": "beta"}], ids=str)
def test_rates_near_one_are_evenly_spaced_and_get_no_power_law(keys):
    rates = [0.9, 0.99, 0.999]
    methods = [ss.SGD("eta"), ss.RMSProp("eta", beta="beta")]
    ax = saddle(methods, sweep={"eta": [0.003, 0.01], "beta": rates}).plot(**keys)  # SGD gets no empty heatmap
    axis = ax.yaxis if "over" in keys else ax.xaxis
    assert_allclose(np.diff(axis.get_transform().transform(rates)), 1)
    assert {"0.9", "0.99", "0.999"} <= {label.get_text() for label in axis.get_ticklabels()}
    assert "slope" not in " ".join(legend(ax))


def test_a_series_with_nothing_to_draw_says_so_and_an_edge_is_among_the_numbers(tmp_path):
    keys = {"kind": "ridge", "x": "eta", "over": "beta", "y": "optimizer.beta"}
    assert legend(sweep().plot(**keys))[0] == "sgd (no best value)"
    (path,) = sweep().save_figures(tmp_path, **keys)
    assert pd.read_csv(path.with_suffix(".csv"))["y"].tolist() == [0.9] * 3
    assert legend(sweep().plot(kind="exponents", x="eta", along="beta"))[0] == "sgd (no exponent)"


@pytest.mark.parametrize("keys", [{"kind": "comparison"}, {"x": "runs"}], ids=str)
def test_a_rival_setting_that_misses_the_level_is_marked(keys):
    def marks(level):
        ax = sweep().plot(where=RMSPROP, over=["eta", "beta"], equal="eta / (1 - beta)", at=level, **keys)
        return legend(ax)

    assert "some settings miss the level" in marks(0.05) and "some settings miss the level" not in marks(5)


def test_limits_can_be_set():
    ax = sweep().plot(x="eta", x_limits=[0.001, 0.1], y_limits=[10, 1e6])
    assert (ax.get_xlim(), ax.get_ylim()) == ((0.001, 0.1), (10, 1e6))
    assert sweep().plot(kind="comparison", over="eta", y_limits=[10, 1e6]).get_xlim() == (10, 1e6)
    with pytest.raises(ss.InputError, match="y_limits begins at 0, but the axis is logarithmic"):
        sweep().plot(x="eta", y_limits=[0, 1])


def test_a_method_that_diverges_leaves_the_others_paths_in_view():
    diverging, steady = saddle([ss.SGD(5), ss.RMSProp(0.003)], trace=True).plot(kind="paths")
    assert notes(diverging) == "32 of 32 runs diverged" and not notes(steady)
    assert np.ptp(steady.get_xlim()) < 3


def test_a_comparison_has_a_row_for_each_series_at_its_best():
    ax = sweep().plot(kind="comparison", over="eta")
    cells = sweep().runs.fillna({"beta": 0}).groupby(["beta", "eta"])["steps"].median()
    dots = [line.get_xydata()[0].tolist() for line in ax.lines if line.get_marker() == "o"]
    assert dots == [[steps, row] for row, steps in enumerate(cells.groupby("beta").min())]
    assert [text.get_text() for text in ax.get_yticklabels()] == ["sgd", "rmsprop, β = 0.9", "rmsprop, β = 0.99"]
    best = [f"η = {eta}" for _, eta in cells.groupby("beta").idxmin()]
    assert [text.get_text() for text in ax.child_axes[0].get_yticklabels()] == best
    assert legend(sweep("censored").plot(kind="comparison", over="eta")) == ["not reached"]


@pytest.mark.parametrize(
    "keys",
    [
        {"x": "eta", "y": "eta - 0.005", "y_scale": "log"},
        {"x": "eta - 0.005", "x_scale": "log"},
        {"kind": "comparison", "y": "eta - 0.005", "y_scale": "log"},
        {"kind": "trace", "y": "f + 0.005", "y_scale": "log"},
        {"kind": "survival", "y": "x2", "x_scale": "log"},
        {"kind": "heatmap", "x": "eta - 0.005", "over": "beta", "x_scale": "log"},
    ],
    ids=str,
)
def test_values_that_a_logarithmic_axis_hides_are_noted(keys):
    assert "of zero or less" in notes(sweep().plot(where=RMSPROP, legend=False, **keys))
    linear = {key: "linear" if value == "log" else value for key, value in keys.items()}
    assert not notes(sweep().plot(where=RMSPROP, **linear))


def test_a_rescaled_step_is_shown_as_it_was_taken():
    result = saddle([ss.SGD("eta"), ss.RMSProp("eta / 2")], sweep={"eta": [0.004, 0.008]})
    ax = result.plot()
    assert ax.get_xlabel() == "η" and [list(line.get_xdata()) for line in ax.lines] == [[0.004, 0.008], [0.002, 0.004]]
    assert result.plot(x="eta").get_xlabel() == "swept eta"
    assert legend(result.plot(kind="survival"))[2:] == ["rmsprop, η = 0.002", "rmsprop, η = 0.004"]


def test_scaling_against_a_quantity_of_the_runs():
    ax = sweep().plot(x="grad_norm", over="eta", where=SGD)
    assert_allclose(ax.lines[0].get_xydata(), np.column_stack([medians("grad_norm", SGD), medians("steps", SGD)]))
    assert legend(ax) == ["sgd"]


def test_predicted_reference_and_vertical_lines():
    ax = sweep().plot(x="eta", where=SGD, predicted="3 / eta", slope=-2)
    assert_allclose(line_with(ax, "--"), [[eta, 3 / eta] for eta in ETAS])
    (x0, y0), (x1, y1) = line_with(ax, ":")
    assert (x0, x1) == (ETAS[0], ETAS[-1]) and y1 / y0 == pytest.approx((x1 / x0) ** -2)
    assert (y0 * (np.array(ETAS) / x0) ** -2 > medians("steps", SGD)).all()
    assert legend(ax)[1:] == ["predicted", "slope −2"]

    ax = sweep().plot(x="eta", where=SGD, lines={"here": "1 / 200"})
    assert_array_equal(line_with(ax, "--")[:, 0], [0.005, 0.005])
    assert notes(ax) == "here"


@pytest.mark.parametrize(
    ("outcome", "marker", "height", "label", "note"),
    [
        ("censored", "^", 5, "not reached", "within max_steps"),
        ("diverged", "X", 10**5, "diverged", "within max_steps"),
        ("instant", "v", 0, "met at the start", "already meets"),
    ],
)
def test_scaling_marks_what_it_cannot_draw_and_fits_nothing(outcome, marker, height, label, note):
    ax = sweep(outcome).plot(x="eta", where=SGD)
    assert np.isnan(ax.lines[0].get_ydata()).all()
    assert_array_equal(marked(ax, marker), [[eta, height] for eta in ETAS])
    assert legend(ax) == ["sgd", label] and note in notes(ax)


def test_scaling_rings_a_median_with_unfinished_runs():
    result, _ = cut_short()
    ax = result.plot(x="eta")
    (ring,) = [line for line in ax.lines if line.get_markerfacecolor() == "none"]
    assert_array_equal(ring.get_xydata(), [[0.003, result.runs["steps"].median()]])
    assert "some runs unfinished" in legend(ax)


def test_slopes_shows_the_exponent_through_three_points():
    ax = sweep().plot(kind="slopes", x="eta", where=SGD, predicted="eta^-1.5")
    slope, _ = np.polyfit(np.log(ETAS), np.log(medians("steps", SGD)), 1)
    assert_allclose(ax.lines[0].get_xydata(), [[ETAS[1], slope]])
    assert_allclose(line_with(ax, "--"), [[ETAS[1], -1.5]])


def test_a_heatmap_has_each_median_on_its_own_tile():
    ax = sweep().plot(kind="heatmap", x="eta", over="beta", where=RMSPROP)
    mesh = ax.collections[0]
    expected = sweep().runs.query(RMSPROP).pivot_table("steps", index="beta", columns="eta", aggfunc="median")
    assert_array_equal(mesh.get_array(), expected)
    corners = mesh.get_coordinates()
    assert_array_equal(np.searchsorted(corners[0, :, 0], ETAS), [1, 2, 3])
    assert_array_equal(np.searchsorted(corners[:, 0, 1], BETAS), [1, 2])


def test_a_heatmap_crosses_the_tiles_that_were_not_reached():
    ax = sweep("censored").plot(kind="heatmap", x="eta", over="beta", where=RMSPROP)
    assert sorted(marked(ax, "x").tolist()) == [[eta, beta] for eta in ETAS for beta in BETAS]


@pytest.mark.parametrize("kind", ["ridge", "heatmap"])
def test_the_ridge_lies_where_y_is_least(kind):
    # In logarithms this y is a parabola, which is least where eta = 0.0075 (1 - beta)^0.1.
    y = "exp(log(eta / (0.0075 * (1 - beta)^0.1))^2)"
    ax = sweep().plot(kind=kind, x="1 - beta", over="eta", y=y, where=RMSPROP)
    assert_allclose(ax.lines[0].get_xydata(), [[x, 0.0075 * x**0.1] for x in (0.01, 0.1)])
    assert "slope 0.10" in legend(ax)[0]


def test_survival_is_the_share_of_runs_still_going():
    result, budget = cut_short()
    ax = result.plot(kind="survival")
    arrivals = result.runs["steps"].where(result.runs["status"] == "reached", np.inf).to_numpy()
    steps, shares = ax.lines[0].get_data()
    assert_array_equal(steps[1:-1], np.unique(arrivals[np.isfinite(arrivals)]))
    assert shares[0] == 1 and steps[-1] == budget
    assert_array_equal(shares[1:], [np.mean(arrivals > step) for step in steps[1:]])
    assert_array_equal(marked(ax, ">"), [[budget, 0.25]])
    band = ax.collections[0].get_paths()[0].vertices[:, 1]
    assert {*result.survival()["low"], *result.survival()["high"]} <= set(band)


@pytest.mark.parametrize(
    ("outcome", "last_share", "note"), [("censored", 1, "No run arrived"), ("instant", 0, "already meets")]
)
def test_a_survival_figure_with_no_curve_says_why(outcome, last_share, note):
    ax = sweep(outcome).plot(kind="survival", where=ONE_CELL)
    assert ax.lines[0].get_ydata()[-1] == last_share and note in notes(ax)


def test_a_trace_is_the_median_in_the_middle_half_of_the_runs():
    ax = sweep().plot(kind="trace", y="grad_norm", where=ONE_CELL)
    bands = sweep().bands("grad_norm").query(f"{ONE_CELL} and step > 0")
    assert_array_equal(ax.lines[0].get_xydata(), bands[["step", "median"]])
    assert ax.lines[0].get_ydata()[-1] == pytest.approx(sweep().runs.query(ONE_CELL)["grad_norm"].median())
    assert set(ax.collections[0].get_paths()[0].vertices[:, 1]) == {*bands["q25"], *bands["q75"]}


def test_paths_go_from_the_start_to_each_last_iterate_over_the_contours():
    ax = sweep().plot(kind="paths", where=ONE_CELL)
    paths = sweep().paths().query(ONE_CELL)
    for line, (_, path) in zip(ax.lines[:4], paths.groupby("run"), strict=True):
        assert_array_equal(line.get_xydata(), path[["x1", "x2"]])
    assert_array_equal(marked(ax, "*"), np.zeros((4, 2)))
    assert_array_equal(marked(ax, "o"), np.stack(sweep().runs.query(f"{ONE_CELL} and run < 4")["x"]))

    (contours,) = ax.collections
    level, points = contours.levels[5], contours.get_paths()[5].vertices
    x1, x2 = points.T
    f = x1**2 / 2 - 0.05 * x2**2 + x1**10 + x2**10
    assert len(points) > 10 and (contours.levels[4] < f).all() and (f < contours.levels[6]).all()
    assert np.median(f) == pytest.approx(level, abs=1e-3)


def test_a_cloud_is_the_steps_over_eta_in_an_ellipse_of_two_deviations():
    result = saddle(ss.RMSProp(0.003), trace={"scale": "linear", "points": 21, "until": 20})
    ax = result.plot(kind="cloud")
    moves = result.paths().groupby("run")[["x1", "x2"]].diff().dropna().to_numpy()
    points = -moves / 0.003
    assert_allclose(ax.collections[0].get_offsets(), points)
    offsets = ax.lines[0].get_xydata() - points.mean(axis=0)
    squared_deviations = np.sum(offsets @ np.linalg.inv(np.cov(points.T)) * offsets, axis=1)
    assert_allclose(squared_deviations, 4)


def test_an_animation_has_a_dot_on_each_run_in_each_frame(tmp_path):
    tables, figure = sweep(every_kind=True).tables, Figure()
    (panel,) = draw_figure(figure, tables, requests_by_file(tables)["animation.gif"])
    save_gif(figure, [panel], tmp_path / "runs.gif")
    frames = sweep().paths().query(ONE_CELL).groupby("step")
    with Image.open(tmp_path / "runs.gif") as image:
        assert image.n_frames == len(frames)
        for index, (_, runs) in enumerate(frames):
            image.seek(index)
            red, _, blue = np.asarray(image.convert("RGB"), int).transpose(2, 0, 1)
            rows, columns = np.nonzero(red - blue > 60)  # only RMSProp's dots are orange
            orange = np.column_stack([columns, image.height - rows])
            expected = panel.ax.transData.transform(runs[["x1", "x2"]].to_numpy())
            pixels_apart = np.linalg.norm(orange[:, None] - expected, axis=2)
            assert pixels_apart.min(axis=0).max() < 3 and pixels_apart.min(axis=1).max() < 5


def test_each_panel_has_its_own_cells_and_those_that_do_not_use_its_variable():
    axes = sweep().plot(x="eta", panels="beta")
    assert [ax.get_title() for ax in axes] == ["β = 0.9", "β = 0.99"]
    for ax, beta in zip(axes, BETAS, strict=True):
        drawn = [line.get_ydata() for line in ax.lines]
        assert_array_equal(drawn, [medians("steps", SGD), medians("steps", f"beta == {beta}")])


def test_panels_and_series_that_are_left_out_are_counted():
    result = saddle(ss.RMSProp("eta"), sweep={"eta": np.linspace(0.005, 0.01, 26).tolist()}, runs=2)
    ax = result.plot(kind="survival")
    assert len(ax.lines) == 24 and legend(ax)[-1] == "the first 24 of 26 series"
    axes = result.plot(kind="survival", panels="eta")
    assert len(axes) == 12 and "14 more panels are left out" in axes[0].figure.get_suptitle()


@pytest.mark.parametrize(
    ("arguments", "keys", "message"),
    [
        (["survival"], {}, "must be one Matplotlib Axes"),
        ([Figure().subplots()], {"x": "eta", "panels": "beta"}, "has 2 panels"),
        ([], {"kind": "animation"}, "an animation is a file"),
    ],
)
def test_what_plot_cannot_draw_is_refused(arguments, keys, message):
    with pytest.raises(ss.InputError, match=message):
        sweep().plot(*arguments, **keys)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("outcome", OUTCOMES)
def test_every_kind_is_saved_without_a_warning_whatever_the_runs_did(outcome, tmp_path):
    paths = sweep(outcome, every_kind=True).save_figures(tmp_path)
    stills = ["scaling", "scaling_2", "comparison", "slopes", "heatmap", "ridge", "survival", "trace", "paths", "cloud"]
    assert [path.name for path in paths] == [f"{name}.png" for name in stills] + ["animation.gif"]
    assert set(tmp_path.iterdir()) == {*paths, *(tmp_path / f"{name}.csv" for name in stills)}


def test_a_saved_figure_is_the_one_that_plot_draws(tmp_path):
    result = saddle()
    (saved,) = result.save_figures(tmp_path)
    figure = result.plot().figure
    figure.savefig(tmp_path / "plotted.png")
    assert saved.read_bytes() == (tmp_path / "plotted.png").read_bytes()


@pytest.mark.parametrize(("suffix", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF"), ("svg", b"<?xml")])
def test_formats_are_reproducible(suffix, start, tmp_path):
    (first,) = saddle().save_figures(tmp_path / "first", suffix)
    (second,) = saddle().save_figures(tmp_path / "second", suffix)
    assert first.read_bytes().startswith(start) and first.read_bytes() == second.read_bytes()


def test_a_method_keeps_its_colour_and_no_other_takes_it():
    alone = saddle(ss.RMSProp(label="x")).plot()
    together = saddle([ss.SGD(0.01), ss.RMSProp(), ss.RMSProp(0.01, label="second")]).plot()
    colours = [line.get_color() for line in together.lines if line.get_drawstyle() == "steps-post"]
    assert len(set(colours)) == 3 and colours[1] == alone.lines[0].get_color()


def test_a_series_that_does_not_use_x_is_a_level_line():
    result = saddle([ss.SGD(0.01), ss.RMSProp(0.003, beta="beta")], sweep={"beta": [0.9, 0.99]})
    sgd = result.summary()["median"][0]
    assert [sgd, sgd] in [list(line.get_ydata()) for line in result.plot(x="beta").lines]
