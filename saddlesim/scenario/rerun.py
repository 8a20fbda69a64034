"""A result's scenario as a file that runs again to the same rows."""

import tomllib
from collections.abc import Iterator
from typing import NamedTuple

from saddlesim.numerics import NUMERICS
from saddlesim.scenario.changes import Document
from saddlesim.scenario.rebuilding import rebuilt
from saddlesim.scenario.schema import COMPONENT_KINDS
from saddlesim.scenario.stand_ins import DATA_DIGEST, what_is_needed
from saddlesim.scenario.toml_text import comments, toml_text
from saddlesim.storage.tables import Tables


class ScenarioFile(NamedTuple):
    """A scenario file, and what to know before running it. Its first comments say the same."""

    text: str
    document: Document
    needs: list[str]  # a sentence for each thing beside the file that a run needs
    other_bits: str | None  # a sentence, if today's arithmetic is not that of the results


def scenario_file(tables: Tables) -> ScenarioFile:
    """The scenario of these results, as it was given."""
    given = tables.manifest.get("given")
    document = rebuilt(tables) if given is None else tomllib.loads(given)
    needs = list(_needs(document))
    version, numerics = tables.manifest["versions"]["saddlesim"], tables.manifest["numerics"]
    other_bits = None
    if numerics != NUMERICS:
        other_bits = (
            f"These results have numerics {numerics}, and the saddlesim that wrote this has numerics {NUMERICS}. "
            "With it, the same seed gives other bits: the rows will differ, and should agree only within "
            "their sampling error. The same rows need the saddlesim that made them."
        )
    heading = [f"Run with saddlesim {version}, numerics {numerics}.", *filter(None, [other_bits]), *needs]
    return ScenarioFile(comments(heading) + toml_text(document), document, needs, other_bits)


def tables_of(document: Document, section: str) -> list[Document]:
    """The tables under one key, which may hold one, a list of them, or a list of names."""
    found = document.get(section, [])
    if isinstance(found, dict):
        return [found]
    return [{"name": table} if isinstance(table, str) else table for table in found]


def _needs(document: Document) -> Iterator[str]:
    for section, kind in COMPONENT_KINDS.items():
        for table in tables_of(document, section):
            owner = f'The {"milestone" if section == "milestone" else kind} "{table.get("label", table["name"])}"'
            for clause in what_is_needed(section, table).values():
                yield f"{owner} {clause}."
            if DATA_DIGEST in table and isinstance(table["data"], str):
                yield f"{owner} needs the data file {table['data']} beside this file. Other data are refused."
            elif str(table.get("data")).lower() == "mnist":
                yield f"{owner} needs MNIST, which comes with saddlesim's mnist extra."
