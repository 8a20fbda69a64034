import pytest

from saddlesim.running.journal import Journal


@pytest.fixture
def steps_computed(monkeypatch):
    """A function that gives the steps that have been computed since it was last called."""
    steps = []
    note = Journal.note

    def note_and_count(journal, done):
        steps.append(done.steps.sum())
        note(journal, done)

    def since_last_call():
        total = sum(steps)
        steps.clear()
        return total

    monkeypatch.setattr(Journal, "note", note_and_count)
    return since_last_call
