import json
import shutil
import subprocess
import sys

import pytest

from netgain.base.files import text_digest, write_text
from netgain.commands.export.contents import _edit
from netgain.commands.export.inputs import place_inputs
from netgain.commands.hand_in import refresh, requirements
from netgain.commands.wheel import build_wheel
from netgain.config.loading import load_study
from netgain.config.study import SCRIPTS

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


def clone_of(repo):
    run("git", "init", "-q", cwd=repo)
    run("git", "add", "-A", cwd=repo)
    run("git", "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-qm", "Hand in", cwd=repo)
    run("git", "clone", "-q", repo, "clone", cwd=repo.parent)
    return repo.parent / "clone"


def built_page(clone):
    run(sys.executable, "-m", "mkdocs", "build", "--strict", "-d", clone.parent / "site", cwd=clone)
    return (clone.parent / "site/projects/classification/index.html").read_text(encoding="utf-8")


def make(clone):
    """With an environment that passes for installed, so that no network is needed. The library is the folder's own."""
    folder, venv = clone / "docs/projects/classification", clone / ".netgain/venv"
    (wheel,) = folder.glob("library/*.whl")
    shutil.unpack_archive(wheel, venv / "packages", "zip")
    (venv / "bin").mkdir()
    (venv / "bin/python").write_text(f'#!/bin/sh\nPYTHONPATH="{venv}/packages" exec "{sys.executable}" "$@"\n')
    (venv / "bin/python").chmod(0o755)
    shutil.copy(folder / "requirements.txt", venv)
    return run("make", "-C", folder, cwd=clone)


def test_a_clean_clone_builds_strictly_and_reproduces_every_file(finished, repo, folder):
    notes = finished.root / "docs/projects/notes.md"
    shutil.copy(next((finished.root / "figures").iterdir()), finished.root / "my rank.png")
    notes.write_text("## Competition\n\nWe came third. ![rank](<../../my rank.png>)\n")
    finished.netgain("run")
    before = everything(repo)
    folder.mkdir(parents=True)
    (folder / "index.md").write_text("# Classification\n\nReplace this page with the report.\n")
    assert "Rubric" in finished.netgain("export", repo)
    outside = {name: text for name, text in everything(repo).items() if not name.startswith("docs/projects/class")}
    assert outside == before
    assert len(list(folder.rglob("*.py"))) == 10

    clone = clone_of(repo)
    assert everything(clone) == everything(repo)
    page = built_page(clone)
    assert "We came third" in page
    assert "zero_grad" in page
    assert "05 evaluation: running" in make(clone)
    assert run("git", "status", "--porcelain", cwd=clone) == ""
    assert everything(clone / "docs") == everything(repo / "docs")


def test_an_installed_wheel_builds_the_very_same_wheel(tmp_path):
    wheel = build_wheel()
    (tmp_path / wheel.file_name).write_bytes(wheel.content)
    run(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-index",
        "--no-deps",
        "--no-compile",
        "--target",
        "site",
        wheel.file_name,
        cwd=tmp_path,
    )
    assert "MIT" in (tmp_path / f"site/netgain-{wheel.version}.dist-info/licenses/LICENSE").read_text()
    program = "from netgain.commands import wheel as w; open('../again', 'wb').write(w.build_wheel().content); print(w)"
    assert str(tmp_path) in run(sys.executable, "-c", program, cwd=tmp_path / "site")
    assert (tmp_path / "again").read_bytes() == wheel.content


def loose_library(folder):
    """A hand-in as it is without a wheel: the library's files under code/, and a manifest of them."""
    files = {"code/netgain/__init__.py": "", "code/netgain/run/ledger.py": "old", "code/00_pipeline.py": "old"}
    for name, text in files.items():
        write_text(folder / name, text)
    write_text(folder / "code/netgain/__pycache__/__init__.pyc", "")
    digests = {name: text_digest(text) for name, text in files.items()}
    (folder / ".export.json").write_text(json.dumps({"format": 1, "files": digests}))


def test_a_loose_library_goes_unless_it_was_edited(finished, repo, folder):
    loose_library(folder)
    (folder / "code/netgain/run/ledger.py").write_text("ours")
    before = everything(repo)
    assert "code/netgain/run/ledger.py" in finished.netgain("export", repo, status=2)
    assert everything(repo) == before
    (folder / "code/netgain/run/ledger.py").write_text("old")
    finished.netgain("export", repo)
    assert not (folder / "code/netgain").exists()


def test_a_hand_in_follows_the_netgain_that_runs_it_and_keeps_what_was_edited(study_at, table_of, folder):
    study = load_study(study_at(folder, table_of()).root)
    loose_library(folder)
    write_text(folder / "code/01_baselines.py", "import pytest  # ours")
    write_text(folder / "requirements.txt", "torch==1\nnetgain==0.1\n")
    refresh(study)
    assert (folder / "code/00_pipeline.py").read_bytes() == (SCRIPTS / "00_pipeline.py").read_bytes()
    assert (study.artifacts / "replaced/code/00_pipeline.py").read_text() == "old"
    assert (folder / "code/01_baselines.py").read_text() == "import pytest  # ours"
    assert len(list((folder / "code").rglob("*.py"))) == 10
    pins = (folder / "requirements.txt").read_text().split()
    wanted = ["torch==1", f"netgain=={build_wheel().version}", f"pytest=={pytest.__version__}"]
    assert [pin for pin in pins if pin.startswith(("torch", "netgain", "pytest"))] == wanted
    before = everything(folder)
    refresh(study)
    assert everything(folder) == before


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
    assert requirements(load_study(study.root), build_wheel()).endswith(f"\npytest=={pytest.__version__}\n")


def test_what_the_network_imports_moves_with_it_and_a_table_of_the_repository_stays(study_at, table_of, repo, folder):
    study = study_at(repo, table_of())
    write_text(repo / "code/network.py", "from blocks import Network\n")
    write_text(repo / "code/blocks.py", "Network = None\n")
    inputs = place_inputs(load_study(study.root), repo, folder)
    assert list(inputs.copies) == ["code/network.py", "code/blocks.py"]
    assert inputs.keys == {("data", "path"): "../../../table.csv"}
    run("git", "init", "-q", cwd=repo)  # from here on, *.csv is ignored
    assert place_inputs(load_study(study.root), repo, folder).keys == {("data", "path"): "data/table.csv"}


def test_a_key_is_edited_at_any_depth():
    text = "baselines:\n  custom: {v1.2: ../m.py:make}  # ours\n"
    edited = _edit(text, {("baselines", "custom", "v1.2"): "team/m.py:make"})
    assert edited == 'baselines:\n  custom: {v1.2: "team/m.py:make"}  # ours\n'
