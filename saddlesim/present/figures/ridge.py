"""The best value of one swept variable against another."""

import numpy as np

from saddlesim.present.figures.labels import quantity
from saddlesim.present.figures.panel import Panel
from saddlesim.present.figures.points import add_fit, draw_best_places, draw_prediction, draw_reference


def draw_ridge(panel: Panel) -> None:
    """Draw the value of `over` at which y is least, against x, for each series."""
    request = panel.request
    assert request.x and request.over
    curves = panel.styled_curves()
    x = np.concatenate([curve.x for _, curve, _ in curves])
    best = np.concatenate([curve.best[0] for _, curve, _ in curves])
    panel.scale_axes(x, panel.answers.numbers(request.tuned[0], panel.positions), y_is_swept=True)
    for label, curve, style in curves:
        if not any(optimum.setting for optimum in curve.optima):
            panel.legend.add_series(f"{label} (no best value)", **style)
            continue
        draw_best_places(panel, label, curve, style)
        draw_prediction(panel, curve, style["color"])
        add_fit(panel, label, curve)
        panel.legend.add_series(label, **style)
    draw_reference(panel, x, best)
    if not np.isfinite(best).any():
        panel.write_note("Every best value lies\nat an end of the range")
    panel.label_axes(request.x, f"best {request.over_label or quantity(panel.tables, request.tuned[0])}")
