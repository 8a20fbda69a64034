"""What a scenario file says in place of things that it cannot hold, and the checks that keep it from running without.

`name = { from_python = "the class Lion" }` stands for a value that only Python can give.
`data_digest` pins a landscape's data, so that another file of the same name is not run by mistake.
"""

import json
from typing import TypeGuard

from saddlesim.errors import InputError
from saddlesim.landscapes.classifier import Classifier

FROM_PYTHON = "from_python"
DATA_DIGEST = "data_digest"


def stand_in(description: str) -> dict[str, str]:
    return {FROM_PYTHON: description}


def is_stand_in(value: object) -> TypeGuard[dict[str, str]]:
    return isinstance(value, dict) and list(value) == [FROM_PYTHON]


def what_is_needed(section: str, table: dict[str, object]) -> dict[str, str]:
    """For each key of a table that holds a stand-in, a clause that says what it needs and how to give that."""
    clauses = {}
    for key, value in table.items():
        if is_stand_in(value):
            setting = json.dumps(f"{section}.{table.get('label', table['name'])}.{key}", ensure_ascii=False)
            clauses[key] = (
                f"needs {value[FROM_PYTHON]}, which a file cannot hold; "
                f"give it from Python, with ss.run(FILE, set={{{setting}: ...}})"
            )
    return clauses


def refuse_stand_ins(section: str, table: dict[str, object]) -> None:
    for key, clause in what_is_needed(section, table).items():
        raise InputError(f"{key}: this {clause}")


def check_data(landscape: Classifier, digest: object) -> None:
    if digest != landscape.dataset.digest:
        raise InputError(
            f"data: these are {landscape.dataset}, but the scenario was run on others, with the digest {digest}; "
            f"give those, or delete {DATA_DIGEST} to run on these"
        )
