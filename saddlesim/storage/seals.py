"""A file's digest, kept inside the file. So one rename puts both in place, and a reader never finds them at odds.

The digest is SHA-256 of the whole file, with zeros where its own 64 digits stand. Parquet's checksums would
not do, since they leave out the footer.
"""

from hashlib import sha256
from pathlib import Path

_MARK = b"saddlesim-sha256:"
_ZEROS = b"0" * 64

BLANK_SEAL = (_MARK + _ZEROS).decode()


def has_seal(contents: bytes) -> bool:
    return contents.rfind(_MARK) >= 0  # it stands near the end


def _start_of_digits(contents: bytes) -> int:
    return contents.rindex(_MARK) + len(_MARK)


def _digits(contents: bytes, start: int) -> bytes:
    view = memoryview(contents)  # its slices are not copies
    hasher = sha256(view[:start])
    hasher.update(_ZEROS)
    hasher.update(view[start + len(_ZEROS) :])
    return hasher.hexdigest().encode()


def seal(path: Path) -> None:
    """Fill in the `BLANK_SEAL` that a file holds."""
    with path.open("rb+") as file:
        contents = file.read()
        start = _start_of_digits(contents)
        file.seek(start)
        file.write(_digits(contents, start))


def is_intact(contents: bytes) -> bool:
    """Whether a file is sealed, and unchanged since."""
    if not has_seal(contents):
        return False
    start = _start_of_digits(contents)
    return contents[start : start + len(_ZEROS)] == _digits(contents, start)
