import pytest

from saddlesim.running.journal import Journal


@pytest.fixture
def work(monkeypatch):
    """Call it for the steps that have been computed since it was last called."""
    steps, note = [], Journal.note
    monkeypatch.setattr(Journal, "note", lambda self, done: (steps.append(done.steps.sum()), note(self, done)))
    return lambda: sum(steps.pop() for _ in range(len(steps)))
