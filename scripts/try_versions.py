"""Tests a built wheel in fresh environments, with the oldest and the newest libraries that setup.cfg allows.

`make test-versions` runs this, and `make test-versions-short` runs it with --short.
"""

import argparse
import configparser
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
PACKAGES = {"saddlesim": "saddlesim", "scenarios": "saddlesim_scenarios"}  # each folder's name once it is installed
NOT_SOURCE = (".git", ".venv", ".*_cache", "build", "dist", "results", "*.egg-info")  # at the top of the checkout

# From the kernels' bits to the report, so as to reach each library that the package requires.
SHORT_TESTS = [
    "tests/engine/test_same_bits.py",
    "tests/cli/test_cli.py",
    "tests/storage/test_folder.py",
    "tests/datasets/test_csv_file.py",
    "tests/present/test_docstrings.py",
    "tests/present/test_latex.py",
    "tests/present/test_page.py",
]


def lower_bounds(setup: Path) -> list[str]:
    """A pin such as "numpy==2.5" for each requirement that has a lower bound, the extras' included."""
    config = configparser.ConfigParser()
    config.read(setup, encoding="utf-8")
    requirements = "\n".join([config["options"]["install_requires"], *config["options.extras_require"].values()])
    bounds = re.findall(r"^([\w.-]+)(?:\[.*\])?>=([\d.]+)", requirements, re.MULTILINE)
    return sorted({f"{name}=={version}" for name, version in bounds})


def call(*command: str | Path, folder: Path) -> None:
    """With nothing in the environment that could bring in the checkout, or kernels that other versions compiled."""
    environment = {key: value for key, value in os.environ.items() if key not in ("PYTHONPATH", "SADDLESIM_CACHE")}
    if status := subprocess.run(command, cwd=folder, env=environment, check=False).returncode:
        sys.exit(status)


def copy_checkout(target: Path) -> None:
    def ignored(folder: str, names: list[str]) -> set[str]:
        patterns = NOT_SOURCE if Path(folder) == ROOT else ("__pycache__",)
        return shutil.ignore_patterns(*patterns)(folder, names)

    shutil.copytree(ROOT, target, ignore=ignored)


def build_wheel(folder: Path) -> Path:
    copy_checkout(folder)
    call(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", ".", folder=folder)
    return next(folder.glob("*.whl"))


def run_tests(wheel: Path, pins: list[str], tests: list[str], folder: Path) -> None:
    copy_checkout(folder)
    environment = folder / ".venv"
    python = environment / "bin" / "python"
    (folder / "pins.txt").write_text("\n".join(pins), encoding="utf-8")
    call(sys.executable, "-m", "venv", environment, folder=folder)
    call(python, "-m", "pip", "install", "--constraint", "pins.txt", f"{wheel}[test]", folder=folder)

    # Some tests read the package's files. They, and every import, must find only what the wheel installed.
    installed = Path(sysconfig.get_path("purelib", "venv", vars={"base": str(environment)}))
    for name, installed_name in PACKAGES.items():
        shutil.rmtree(folder / name)
        (folder / name).symlink_to(installed / installed_name)
    call(python, "-m", "pytest", "--quiet", "-n", "auto", "--maxprocesses", "4", *tests, folder=folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--short", action="store_true", help="only the oldest set, and a few tests of each library")
    is_short = parser.parse_args().short
    sets = {"oldest": lower_bounds(ROOT / "setup.cfg")}
    if not is_short:
        sets["newest"] = []
    with tempfile.TemporaryDirectory(prefix="saddlesim-versions-") as temporary:
        wheel = build_wheel(Path(temporary) / "source")
        for name, pins in sets.items():
            print(f"Testing {wheel.name} with the {name} libraries", flush=True)
            run_tests(wheel, pins, SHORT_TESTS if is_short else [], Path(temporary) / name)


if __name__ == "__main__":
    main()
