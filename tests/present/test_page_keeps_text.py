from html.parser import HTMLParser

from support import saddle

import saddlesim as ss

LABELS = ["=1+1", "_a $\\frac$ b_", "<b>[red]x|y[/]</b> & 5%"]
TITLE = "<script>alert(1)</script> costs $5 and $\\nope"


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.texts, self.links = set(), [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data)


def test_in_the_page_and_the_notebook():
    result = saddle(
        [ss.RMSProp(0.003, label=label) for label in LABELS],
        title=TITLE,
        claims={"text": LABELS[2], "predicted": "<i>", "between": [0, 1]},
        figures={"kind": "survival", "caption": TITLE},
    )
    notebook, report = Page(result._repr_html_()), Page(result.to_html())
    for page in (notebook, report):
        assert not page.tags & {"script", "b", "i", "link"}
        assert {TITLE, *LABELS, "fails"} <= set(page.texts)
    assert report.links and all(link.startswith(("data:image/", "#")) for link in report.links)
    assert {"Summary", "Claims", "Scenario", "Provenance"} <= set(report.texts)
    assert any(", numba " in text for text in report.texts)
