import numpy as np
import pytest
from matplotlib import pyplot
from PIL import Image
from support import saddle

import saddlesim as ss

FIGURES = [
    {
        "kind": "scaling",
        "x": "eta",
        "panels": "beta",
        "predicted": "predicted_steps",
        "slope": -1,
        "lines": {"here": 0.005},
    },
    {"kind": "scaling", "x": "f - f_star", "over": "eta"},
    {"kind": "slopes", "x": "eta"},
    {"kind": "heatmap", "x": "eta", "over": "1 - beta"},
    {"kind": "ridge", "x": "beta", "over": "eta"},
    {"kind": "survival", "panels": "optimizer"},
    {"kind": "trace", "y": "grad_norm"},
    *({"kind": kind, "where": "eta == 0.01 and beta == 0.9"} for kind in ("paths", "cloud", "animation")),
]


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")


def sweep(**keys):
    methods = [ss.SGD("eta"), ss.RMSProp("eta", beta="beta")]
    return saddle(methods, sweep={"eta": [0.003, 0.006, 0.01], "beta": [0.9, 0.99]}, trace={"points": 40}, **keys)


def words(ax):
    return " ".join(text.get_text() for text in [*ax.texts, *(ax.get_legend().get_texts() if ax.get_legend() else [])])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "keys",
    [{}, {"max_steps": 5}, {"stop": ss.SecondOrder(0.1)}, {"start": [3, 3]}],
    ids=["usual", "censored", "instant", "diverged"],
)
def test_every_kind_is_drawn_whatever_the_runs_did(keys, tmp_path):
    paths = sweep(figures=FIGURES, **keys).save_figures(tmp_path)
    assert len(set(paths)) == len(FIGURES)
    for path in paths:
        with Image.open(path) as image:
            assert np.asarray(image.convert("L")).std() > 5
            assert path.suffix == ".png" or image.n_frames > 3


def test_the_points_are_the_summarys():
    result, ax = sweep(), pyplot.subplots()[1]
    assert result.plot(ax, x="eta", where="optimizer == 'sgd'") is ax
    summary = result.summary()[:3]
    np.testing.assert_array_equal(ax.lines[0].get_xydata(), summary[["eta", "median"]])
    np.testing.assert_array_equal(
        np.array(ax.collections[0].get_segments())[:, :, 1], summary[["median_low", "median_high"]]
    )
    assert ax.get_xscale() == ax.get_yscale() == "log" and f"slope −{-result.fit()['slope'][0]:.2f}" in words(ax)


@pytest.mark.parametrize(
    ("keys", "said"), [({"max_steps": 5}, "within max_steps"), ({"stop": ss.SecondOrder(0.1)}, "already meets")]
)
def test_an_empty_figure_says_why_and_fits_nothing(keys, said):
    for kind in ("scaling", "survival"):
        text = words(sweep(**keys).plot(kind=kind))
        assert said in text and "slope" not in text


@pytest.mark.parametrize(("format", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF"), ("svg", b"<?xml")])
def test_formats_are_reproducible(format, start, tmp_path):
    first, second = (saddle().save_figures(tmp_path / name, format)[0].read_bytes() for name in "ab")
    assert first.startswith(start) and first == second


def test_a_method_keeps_its_colour():
    colours = [
        saddle(methods).plot().get_legend().legend_handles[-1].get_color()
        for methods in ([ss.RMSProp(label="x")], [ss.SGD(0.01), ss.RMSProp()])
    ]
    assert colours[0] == colours[1]
