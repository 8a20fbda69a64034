"""Rich's progress display in a notebook, where Rich itself would need ipywidgets."""

import time
from typing import Any, override

from rich.progress import Progress, TaskID
lazy from IPython.display import DisplayHandle


class NotebookProgress(Progress):
    """Draws itself in one of the cell's outputs, which it redraws as tasks are updated, and empties at the end."""

    @override
    def start(self) -> None:
        self._output = DisplayHandle()
        self._output.display(self)
        self._next_drawing = 0.0

    @override
    def update(self, task_id: TaskID, **changes: Any) -> None:
        super().update(task_id, **changes)
        if time.monotonic() >= self._next_drawing:
            self.refresh()
            self._next_drawing = time.monotonic() + 1 / self.live.refresh_per_second

    @override
    def refresh(self) -> None:
        self._output.update(self)

    @override
    def stop(self) -> None:
        self._output.update({"text/plain": ""}, raw=True)
