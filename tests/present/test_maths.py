import pytest

from saddlesim.present.maths import Span, spans


def test_formulas_are_told_from_the_text_around_them():
    assert spans(r"step $\eta_t$, decay $\beta$") == [
        Span("step ", False),
        Span(r"\eta_t", True),
        Span(", decay ", False),
        Span(r"\beta", True),
    ]


@pytest.mark.parametrize(
    "label", ["$5 to $10", "$5-$10", "US$ or CA$", r"$\frac$", r"$\input{a}$", r"\$x\$", "$$", "one $", "$a\nb$"]
)
def test_anything_else_stays_text(label):
    assert spans(label) == [Span(label, False)]
