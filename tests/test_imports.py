"""Imports point one way, and what runs before any work is done imports nothing heavy."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter

from netgain.run.fingerprint import LIBRARY, SCRIPTS

# From the bottom up. A module may import its own layer and those below it.
LAYERS = [
    {"base"},
    {"config"},
    {"results"},
    {"data"},
    {"models"},
    {"evaluation"},
    {"selection"},
    {"serving", "compare"},
    {"report"},
    {"run"},
    {"commands", "cli", "__init__", "__main__"},
]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_point_one_way():
    paths = list(LIBRARY.rglob("*.py"))
    upward = [
        (path.name, name)
        for path in paths
        for name in imported(path)
        if name.startswith("netgain.")
        and LEVEL[name.split(".")[1]] > LEVEL[path.relative_to(LIBRARY).parts[0].removesuffix(".py")]
    ]
    assert len(paths) > 50
    assert upward == []


def test_no_modules_import_each_other_in_a_cycle():
    names = {
        path: ".".join(("netgain", *path.relative_to(LIBRARY).with_suffix("").parts)) for path in LIBRARY.rglob("*.py")
    }
    modules = set(names.values())
    graph = {
        name: {each for full in imported(path) for each in (full, full.rpartition(".")[0])} & modules
        for path, name in names.items()
    }
    assert len(list(TopologicalSorter(graph).static_order())) == len(modules)


def test_stages_one_to_four_never_name_the_test_rows():
    scripts = sorted(SCRIPTS.glob("0[1-4]_*.py"))
    assert len(scripts) == 4
    for script in scripts:
        assert not {"open_test", "sealed_folder", "read_part"} & set(
            script.read_text().replace("(", " ").replace(".", " ").split()
        )


def test_the_runner_imports_nothing_heavy():
    program = "import sys, netgain.cli, netgain.run.runner, netgain.config.loading; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True, cwd=SCRIPTS)
    assert not {"numpy", "pandas", "torch", "sklearn", "matplotlib"} & set(modules.stdout.split())
