"""The terms of the page's statistics. A page defines only those that it uses."""

import re

from saddlesim.present.page.definitions import Definition

# Each term, with a pattern that finds its uses, and its definition.
_TERMS = [
    (
        "cell",
        r"cells?",
        "One combination of a landscape, a noise, an optimizer and a value of each swept variable that they use.",
    ),
    (
        "run",
        r"runs?",
        "One path of the optimizer from its start, with its own random draws. "
        "The n-th run of every cell has the same random streams, so comparisons between cells are paired.",
    ),
    ("series", r"series", "The cells that differ only in the variables on an axis, or in those that are tuned."),
    (
        "f, x, g, t, d",
        r"landscapes?",
        "The landscape is the function f that is minimised, and x = (x1, x2, …) is a point in d dimensions. "
        "At each step t = 1, 2, …, the optimizer sees g, which is the gradient of f with the noise. "
        "As a quantity of a run, f is its value at the last point.",
    ),
    ("f_star", r"f_star", "The least value of f."),
    ("grad_norm", r"grad_norm", "The length of the true gradient."),
    ("lambda_min", r"lambda_min", "The least eigenvalue of the Hessian of f. It is negative at a strict saddle."),
    ("max_steps", r"max_steps", "The budget: the most steps that a run may take."),
    (
        "reached",
        r"reached",
        "A run has reached the stop rule, and ends, at the first step that meets it. "
        "The column of this name is the share of a cell's runs that did.",
    ),
    ("milestone", r"milestones?", "A rule whose first step is noted, as steps_LABEL, while the run goes on."),
    (
        "censored",
        r"censored",
        "A run that spent max_steps before it met the rule. It is never dropped: it counts as later than every run "
        "that met it. A median such as “> 1,000” lies beyond the budget.",
    ),
    (
        "diverged",
        r"diverged",
        "A run that ended because its numbers were no longer finite. Its time and its other quantities count as "
        "infinite. The column of this name counts such runs, and a median reads “diverged” if the median run did.",
    ),
    (
        "restricted mean",
        r"restricted mean",
        "The mean of the steps, with max_steps for each run that did not meet the rule. "
        "It is a lower bound on the mean time, and equals it if every run met the rule.",
    ),
    (
        "interval",
        r"intervals?",
        "A 95% confidence interval for the sampling error of the runs, written in brackets after its estimate. "
        "A median's comes from order statistics. That of a fit, a ratio or a tuned value comes from resampling "
        "the runs. With very few runs, or if too many resamples have no value, there is none.",
    ),
    (
        "slope",
        r"slopes?",
        "The exponent p of the power law y = c x^p, fitted by least squares to the logarithms. "
        "Unless a curve is an exact power law, it depends on the range of x.",
    ),
    (
        "verdict",
        r"verdicts?",
        "A claim holds if its whole interval lies in the range that the scenario accepts, and fails if none of it "
        "does, or if the quantity is not finite although no larger budget could help. Otherwise it is unclear. "
        "It is not tested if cells are lacking.",
    ),
    (
        "best at edge of grid",
        r"edge of grid",
        "The best value that was tried is the first or the last of the sweep, so a better one may lie outside it.",
    ),
    (
        "leaps",
        r"leaps?",
        "A leap takes many small steps at once, so the times of such runs are approximate. The column leap is the "
        "relative error in times that was accepted. In an exact cell, every step was taken.",
    ),
    (
        "… taken",
        r"\w+ taken(?=\0)",  # the whole of a heading
        "The value that the optimizer really used, where the scenario rescales the swept one for some optimizers.",
    ),
    (
        "predicted_steps",
        r"predicted_steps\w*",
        "The time that saddlesim's theory predicts from a cell's parameters. It is not fitted to the runs.",
    ),
]


def terms_in(html: str) -> list[Definition]:
    """The terms that a part of the page uses, and those that their definitions use in turn."""
    text = re.sub(r"<[^>]*>", "\0", html)
    used: dict[str, str] = {}
    while text:
        found = {
            term: meaning
            for term, pattern, meaning in _TERMS
            if term not in used and re.search(rf"\b{pattern}\b", text, re.IGNORECASE)
        }
        used |= found
        text = " ".join(found.values())
    return [Definition(term, used[term]) for term, _, _ in _TERMS if term in used]
