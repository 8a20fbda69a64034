"""A wheel and a git install each run a shipped scenario, away from the checkout, and the requirements are whole."""

import ast
import os
import shutil
import subprocess
import sys
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from setuptools.config.setupcfg import read_configuration
from support import ROOT

from scripts.try_versions import lower_bounds


def call(*arguments, **options):
    done = subprocess.run(list(map(str, arguments)), capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_runs(source, tmp_path):
    copy, site = tmp_path / "source", tmp_path / "site"
    for name in ("saddlesim", "scenarios"):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("setup.cfg", "pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, copy)
    pip, offline = [sys.executable, "-m", "pip"], ["--no-deps", "--no-build-isolation", "--no-index"]
    if source == "wheel":
        call(*pip, "wheel", *offline, "--wheel-dir", tmp_path, copy)
    else:
        for step in (
            ["init"],
            ["add", "."],
            ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-m", "test"],
        ):
            call("git", *step, cwd=copy)
    call(*pip, "install", *offline, "--target", site, next(tmp_path.glob("*.whl"), f"git+{copy.as_uri()}"))
    shutil.rmtree(copy)

    def files(folder):
        return {path.relative_to(folder) for path in folder.rglob("*.*") if "__pycache__" not in path.parts}

    assert files(site / "saddlesim") == files(ROOT / "saddlesim")
    assert files(site / "saddlesim_scenarios") == files(ROOT / "scenarios")
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    assert (
        call(
            sys.executable,
            "-c",
            "import saddlesim, saddlesim_scenarios as s; print(saddlesim.__file__, s.__file__)",
            **options,
        ).count(str(site))
        == 2
    )
    assert "holds" in call(site / "bin" / "saddlesim", "run", "eps_floor", **options)


@pytest.fixture(scope="module")
def options():
    """setup.cfg, as setuptools reads it."""
    return read_configuration(ROOT / "setup.cfg")["options"]


def test_the_oldest_set_pins_every_requirement_at_its_lower_bound(options):
    pins = lower_bounds(ROOT / "setup.cfg")
    for requirement in map(Requirement, [*options["install_requires"], *options["extras_require"]["dask"]]):
        (bound,) = (specifier.version for specifier in requirement.specifier if specifier.operator == ">=")
        assert f"{requirement.name}=={bound}" in pins


def test_every_imported_library_is_required(options):
    imported = set()
    for path in (ROOT / "saddlesim").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module.partition(".")[0])
    optional = {"dask", "distributed", "mlxtend", "sympy", "IPython"}
    pinned_by_their_library = {"llvmlite", "pydantic_core"}
    required = {canonicalize_name(Requirement(line).name) for line in options["install_requires"]}
    distributions = packages_distributions()
    for module in imported - {"saddlesim", "_typeshed", *sys.stdlib_module_names} - optional - pinned_by_their_library:
        assert required & set(map(canonicalize_name, distributions[module])), module
