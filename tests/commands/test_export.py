import json
import shutil
import subprocess
import sys

import pytest

from netgain.commands.export.contents import _edit
from netgain.commands.export.inputs import further_requirements, place_inputs
from netgain.config.loading import load_study

MKDOCS = """
site_name: Course
theme: {name: material}
markdown_extensions:
  - pymdownx.superfences
  - pymdownx.snippets: {check_paths: true}
"""


def everything(root):
    files = [path for path in root.rglob("*") if path.is_file() and ".git" not in path.parts]
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in files}


def run(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def repo(tmp_path):
    root = tmp_path / "course repo"
    (root / "docs").mkdir(parents=True)
    (root / "docs/index.md").write_text("# Course\n")
    (root / "mkdocs.yml").write_text(MKDOCS)
    (root / ".gitignore").write_text("data/\n*.csv\n*.json\n")
    return root


@pytest.fixture
def folder(repo):
    return repo / "docs/projects/classification"


def test_a_clean_clone_builds_strictly_and_reproduces_every_file(finished, repo, tmp_path):
    notes = finished.root / "docs/projects/notes.md"
    shutil.copy(next((finished.root / "figures").iterdir()), finished.root / "my rank.png")
    notes.write_text("## Competition\n\nWe came third. ![rank](<../../my rank.png>)\n")
    finished.netgain("run")
    before = everything(repo)
    assert "Rubric" in finished.netgain("export", repo)
    outside = {name: text for name, text in everything(repo).items() if not name.startswith("docs/projects/class")}
    assert outside == before

    run("git", "init", "-q", cwd=repo)
    run("git", "add", "-A", cwd=repo)
    run("git", "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-qm", "Hand in", cwd=repo)
    run("git", "clone", "-q", repo, "clone", cwd=tmp_path)
    clone = tmp_path / "clone"
    assert everything(clone) == everything(repo)
    run(sys.executable, "-m", "mkdocs", "build", "--strict", "-d", tmp_path / "site", cwd=clone)
    page = (tmp_path / "site/projects/classification/index.html").read_text(encoding="utf-8")
    assert "We came third" in page
    assert "simplest_good_enough" in page

    # An environment that passes for installed, so that no network is needed. The library is still the folder's own.
    (clone / ".netgain/venv/bin").mkdir(parents=True)
    (python := clone / ".netgain/venv/bin/python").write_text(f'#!/bin/sh\nexec "{sys.executable}" "$@"\n')
    python.chmod(0o755)
    shutil.copy(clone / "docs/projects/classification/requirements.txt", clone / ".netgain/venv")
    assert "05 evaluation: running" in run("make", "-C", "docs/projects/classification", cwd=clone)
    assert run("git", "status", "--porcelain", cwd=clone) == ""
    assert everything(clone / "docs") == everything(repo / "docs")


@pytest.mark.parametrize("name", ["notes.txt", "index.md", "code/01_baselines.py"])
def test_an_edited_file_stops_the_whole_export(finished, repo, folder, name):
    finished.netgain("export", repo)
    (folder / name).write_bytes((folder / name).read_bytes() + b"# ours\n")
    (folder / "Makefile").unlink()
    before = everything(repo)
    assert name in finished.netgain("export", repo, status=2)
    assert everything(repo) == before


def test_a_later_export_updates_its_own_files_and_leaves_the_teams(finished, repo, folder):
    finished.netgain("export", repo)
    (folder / "slides.txt").write_text("ours")
    finished.configure(report={"title": "A second title"})
    assert "not up to date" in finished.netgain("export", repo, status=2)
    finished.netgain("run")
    finished.netgain("export", repo)
    assert "A second title" in (folder / "index.md").read_text(encoding="utf-8")
    assert (folder / "slides.txt").read_text() == "ours"


def test_a_look_that_was_taken_there_is_never_lost(finished, repo, folder):
    finished.netgain("export", repo)
    ledger = json.loads((folder / "ledger.json").read_bytes())
    looks = ledger["tables"][0]["looks"]
    looks.append(looks[0] | {"reason": "another seed"})
    (folder / "ledger.json").write_text(json.dumps(ledger))
    assert "records a look" in finished.netgain("export", repo, status=2)
    assert json.loads((folder / "ledger.json").read_bytes()) == ledger


def test_a_study_in_the_repositorys_root_may_replace_its_own_report(finished):
    finished.netgain("export", finished.root)
    assert '--8<-- "docs/projects/classification/code/00_pipeline.py"' in finished.report()


def test_a_draft_or_other_settings_are_refused(finished, repo):
    before = everything(repo)
    finished.configure(seed=1)
    assert "other settings" in finished.netgain("export", repo, status=2)
    finished.report_file("results.json").unlink()
    assert "no final report" in finished.netgain("export", repo, status=2)
    assert everything(repo) == before


def test_the_config_keeps_its_comments():
    text = "# ours\noutput:\n  figures: f\n# the table\ndata:\n  path: ../t.csv  # from the EDA\n  target: y\n"
    expected = '# ours\n# the table\ndata:\n  path: "data/t.csv"  # from the EDA\n  target: y\n'
    assert _edit(text, {("data", "path"): "data/t.csv"}) == expected


def test_a_module_stays_where_the_repository_has_it_and_is_copied_otherwise(study_at, table_of, repo, folder, tmp_path):
    study = study_at(tmp_path / "study", table_of())
    for place in (repo / "docs/projects/eda/code", study.root / "eda"):
        place.mkdir(parents=True)
        (place / "prep.py").write_text("import os, pandas, pytest\nfrom shared import features\n")
        (place / "shared.py").write_text("features = None\n")

    study.configure(features={"transformer": f"{repo}/docs/projects/eda/code/prep.py:features"})
    inputs = place_inputs(load_study(study.root), repo, folder)
    assert inputs.keys["features", "transformer"] == "../eda/code/prep.py:features"
    assert list(inputs.copies) == ["data/table.csv"]

    study.configure(features={"transformer": "eda/prep.py:features"})
    inputs = place_inputs(load_study(study.root), repo, folder)
    assert inputs.keys["features", "transformer"] == "eda/prep.py:features"
    assert list(inputs.copies) == ["data/table.csv", "eda/prep.py", "eda/shared.py"]
    assert further_requirements(load_study(study.root), "pandas==3\n") == [f"pytest=={pytest.__version__}"]
