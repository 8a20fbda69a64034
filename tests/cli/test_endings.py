"""Signals and closed pipes."""

import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest
from support import SMALL

import saddlesim as ss
from saddlesim.running import interrupts

# Sends a signal from inside a finalizer, which swallows exceptions, when a module is first imported.
AT_AN_IMPORT = """
import signal, sys

class Signal:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)

sys.addaudithook(lambda event, details: event == "import" and details[0] == {module!r} and Signal())
from saddlesim.cli.app import main
main()
"""

# The compiler never returns, and a signal comes while it works.
WHILE_COMPILING = """
import os, signal, threading
from saddlesim.compiler.backend import cache

def compile_for_ever(source):
    os.kill(os.getpid(), signal.SIGINT)
    threading.Event().wait()

cache._module_of = compile_for_ever
from saddlesim.cli.app import main
main()
"""

# Nothing is saved but at the end, and a signal comes when the first cell has finished. Another comes during the save.
AFTER_A_CELL = """
import signal
from saddlesim.running.journal import Journal

note, save, finished = Journal.note, Journal.save, []

def note_and_signal(journal, done):
    finished.extend(done.finished.runs)
    if len(finished) == 32:
        signal.raise_signal({number})
    note(journal, done)

def signal_and_save(journal, scheduler):
    if {twice}:
        signal.raise_signal({number})
    save(journal, scheduler)

Journal.note, Journal.save, Journal.is_due = note_and_signal, signal_and_save, lambda journal: False
"""
COMMAND = "from saddlesim.cli.app import main; main()"
SCRIPT = "import sys, saddlesim; saddlesim.run(sys.argv[2], sys.argv[4])"


def stopped(out):
    return f"saddlesim: stopped. The work so far is saved in {out}, and the same command goes on from there\n"


def run(code, *arguments, **options):
    done = subprocess.run(
        [sys.executable, "-c", code, *map(str, arguments)],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        text=True,
        timeout=120,
        check=False,
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options},
    )
    return done.returncode, done.stderr


@pytest.mark.parametrize("module", ["typer", "numpy", "numba"])
def test_ctrl_c_during_an_import(module, scenario, tmp_path):
    assert run(AT_AN_IMPORT.format(module=module), "run", scenario, "--out", tmp_path / "out") == (130, "")


def test_ctrl_c_does_not_wait_for_the_compiler(scenario, tmp_path):
    assert run(WHILE_COMPILING, "run", scenario, "--out", tmp_path / "out") == (130, stopped(tmp_path / "out"))


@pytest.mark.parametrize(
    ("front_door", "number", "status"),
    [(COMMAND, signal.SIGINT, 130), (COMMAND, signal.SIGTERM, 143), (SCRIPT, signal.SIGTERM, 143)],
    ids=["Ctrl-C", "SIGTERM", "SIGTERM to a script"],
)
def test_a_signal_saves_the_finished_runs(front_door, number, status, tmp_path):
    scenario = tmp_path / "endless.toml"
    scenario.write_text(SMALL.replace("[0.01, 0.003]", "[0.01, 1e-15]").replace("1e5", "1e14"))
    code = AFTER_A_CELL.format(number=int(number), twice=front_door == COMMAND) + front_door
    assert run(code, "run", scenario, "--out", tmp_path / "out") == (status, stopped(tmp_path / "out"))
    assert len(ss.load(tmp_path / "out").runs) == 32


def test_ctrl_c_during_the_last_save_waits_for_it(scenario, tmp_path):
    code = AFTER_A_CELL.format(number=int(signal.SIGINT), twice=True) + "Journal.note = note\n" + COMMAND
    assert run(code, "run", scenario, "--out", tmp_path / "out") == (130, stopped(tmp_path / "out"))
    assert len(ss.load(tmp_path / "out").runs) == 64


def test_ctrl_c_that_is_swallowed_is_raised_again():
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with (
            pytest.raises(KeyboardInterrupt),
            interrupts.postponed(),
            interrupts.allowed(),
            suppress(KeyboardInterrupt),
        ):
            signal.raise_signal(signal.SIGINT)
    finally:
        signal.signal(signal.SIGINT, previous)


def test_a_run_leaves_the_handlers_as_it_found_them(scenario):
    before = [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)]
    ss.run(scenario)
    assert [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)] == before


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


def test_run_saves_its_figures_when_nobody_reads(scenario, tmp_path, closed_pipe):
    assert run(COMMAND, "run", scenario, "--out", tmp_path / "out", stdout=closed_pipe) == (0, "")
    assert (tmp_path / "out" / "scaling.png").exists()


def test_bad_input_keeps_its_status_when_nobody_reads(closed_pipe):
    assert run(COMMAND, "run", "sadle", stderr=closed_pipe) == (2, None)
