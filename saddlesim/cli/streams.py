"""Standard output and standard error, set up so that printing cannot end a run."""

import io
import logging
import sys
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

# They log a traceback for each broken connection, where we give one message.
_NOISY_LOGGERS = ("distributed", "tornado", "asyncio")


class _Pipe(io.FileIO):
    """Drops what is written once the reader has gone, as `head` does after its last line."""

    def write(self, data: ReadableBuffer) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            return memoryview(data).nbytes


def _forgiving(stream: TextIO) -> TextIO:
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    stream.reconfigure(errors="replace")  # for a terminal without Greek letters
    if stream.isatty():
        return stream
    pipe = _Pipe(stream.fileno(), "w", closefd=False)
    return io.TextIOWrapper(io.BufferedWriter(pipe), stream.encoding, stream.errors, line_buffering=True)


def prepare_streams() -> None:
    """Make both streams survive a closed pipe and a missing character, and keep Dask's logs off them."""
    sys.stdout = _forgiving(sys.stdout)
    sys.stderr = _forgiving(sys.stderr)
    # Dask adds no handler of its own if there is one already. This one looks up `sys.stderr` for each line,
    # so that a note appears above the progress bar, which replaces that stream.
    if handler := logging.lastResort:
        handler.addFilter(lambda record: record.name.partition(".")[0] not in _NOISY_LOGGERS)
        logging.getLogger().addHandler(handler)
