"""The summary and the claims as tables of text, for the terminal, a page or a paper."""

import numpy as np
import pandas as pd

from saddlesim.analysis.naming import name_of
from saddlesim.storage.tables import Tables
from saddlesim.wording import exact, number, with_interval


def _intervals(summary: pd.DataFrame, name: str, time: bool) -> list[str]:
    columns = [summary[name + end] for end in ("", "_low", "_high")] + [summary["max_steps"]] * time
    return [with_interval(*values) for values in zip(*columns, strict=True)]


def _percent(share: float) -> str:
    """Never rounded to all or to none."""
    if np.isnan(share):
        return ""
    if share in (0, 1) or 0.01 <= share <= 0.99:
        return f"{share:.0%}"
    return "> 99%" if share > 0.5 else "< 1%"


def summary_text(tables: Tables, summary: pd.DataFrame) -> pd.DataFrame:
    varying = [key for key in tables.keys if key == "optimizer" or summary[key].nunique(dropna=False) > 1]
    columns = {key: [exact(value) for value in summary[key]] for key in varying}
    asked = tables.cells["runs"]
    columns["runs"] = [f"{done:,}" + f" of {n:,}" * (done < n) for done, n in zip(summary["runs"], asked, strict=True)]
    if summary["diverged"].any():
        columns["diverged"] = [f"{count:,}" for count in summary["diverged"]]
    if tables.scenario["stop"]:
        columns["reached"] = list(map(_percent, summary["reached"]))
        columns["median steps"] = _intervals(summary, "median", time=True)
        columns["restricted mean"] = list(map(number, summary["restricted_mean"]))
    for name in [*tables.milestones, *tables.measures] or ["f"] * (not tables.scenario["stop"]):
        columns[f"median {name}"] = _intervals(summary, f"{name}_median", time=name in tables.milestones)
    return pd.DataFrame(columns)


def claims_text(claims: pd.DataFrame) -> pd.DataFrame:
    def accepted(low: float, high: float) -> str:
        if high == np.inf:
            return f"above {low:.4g}"
        return f"below {high:.4g}" if low == -np.inf else f"{low:.4g} to {high:.4g}"

    return pd.DataFrame(
        {
            "claim": [
                text + f" ({cells})" * bool(cells) for text, cells in zip(claims["claim"], claims["cells"], strict=True)
            ],
            "predicted": claims["predicted"],
            "accepted": list(map(accepted, claims["accepted_low"], claims["accepted_high"])),
            "measured": [
                with_interval(*values) or "none"
                for values in zip(claims["measured"], claims["low"], claims["high"], strict=True)
            ],
            "verdict": claims["verdict"],
        }
    )


def comparison_text(comparison: pd.DataFrame) -> pd.DataFrame:
    speedup = ["speedup", "speedup_low", "speedup_high"]
    return (
        comparison.drop(columns=[*speedup, "ahead"])
        .map(exact)
        .assign(
            **{
                "speed-up": [with_interval(*values) or "unknown" for values in comparison[speedup].to_numpy()],
                "runs ahead": list(map(_percent, comparison["ahead"])),
            }
        )
    )


def _puzzles(tables: Tables) -> list[tuple[np.ndarray, str]]:
    """Kinds of run, and what to say of a cell that has no others."""
    on_saddle = (tables.column("grad_norm") == 0) & (tables.column("lambda_min") < 0)
    stuck = tables.has_status("censored", "completed") & on_saddle
    instant = tables.has_status("reached") & (tables.column("steps") == 0)
    return [
        (stuck, "sits on a saddle, where the gradient is exactly 0. Nothing can move it; add noise or move the start"),
        (instant, "takes 0 steps, because the start already meets the stop rule"),
        (tables.has_status("censored") & ~stuck, "is censored; raise max_steps and run again to continue them"),
        (tables.has_status("diverged"), "diverged; try a smaller eta"),
    ]


def hints(tables: Tables) -> list[str]:
    """A plain word on cells whose numbers might puzzle."""
    found, count = [], len(tables.cells)
    for rows, hint in _puzzles(tables):
        cells = np.flatnonzero(np.bincount(tables.positions[rows], minlength=count) == tables.cells["runs"])
        if len(cells):
            first = name_of(tables.cells.iloc[cells[0]][tables.keys].dropna().drop("noise").to_dict())
            others = f" and {len(cells) - 1:,} more" * (len(cells) > 1)
            found.append(f"In the cell {first}{others}, every run {hint}.")
    if lacking := int((~tables.complete).sum()):
        found.append(f"{lacking:,} of {count:,} cells still lack runs and have no estimates; run again to finish them.")
    return found
