"""Telling the user of something that is no error."""

import logging
import re

_CONTROL_CODES = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def note(text: str) -> None:
    """Log one line as a warning of the logger `saddlesim`. Unless logging is set up, it goes to standard error."""
    logging.getLogger("saddlesim").warning("saddlesim: %s", _CONTROL_CODES.sub(" ", text))
