"""A study from Python and from a notebook's cell."""

import io
import ntpath
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import netgain
from netgain.base import console, files
from netgain.commands.python_start import _write_frame
from netgain.commands.python_study import as_overrides
from netgain.config.loading import load_config
from netgain.config.schema import Config
from netgain.config.study import SCRIPTS, Study
from netgain.data.reading import read_table
from netgain.data.team.running import is_installed
from netgain.serving.predictor import typed_labels
from netgain.serving.saved_model import _label_type

INLINE = "module://matplotlib_inline.backend_inline"


def test_a_frame_starts_a_study_and_the_cell_may_be_run_again(table_of, tmp_path):
    table = table_of(rows=80).assign(mixed=[1, "two", None, 2.5] * 20).rename(columns={"a": 7})
    settings = {"goal.margin": "2%", "network": {"hidden": np.array([8])}}
    study = netgain.start(table, target="y", folder=tmp_path / "s", settings=settings)
    config = load_config(study.folder, Config)
    assert (config.data.path, config.goal.margin, config.network.hidden) == ("table.parquet", "2%", (8,))
    assert list(pd.read_parquet(study.folder / "table.parquet")) == ["7", "b", "c", "colour", "y", "mixed"]

    assert netgain.start(table, target="y", folder=tmp_path / "s", settings=settings) == study
    for changed, words in (
        ({"table": table.head(70)}, "another table"),
        ({"target": "colour"}, "the target 'y'"),
        ({"settings": {"goal.margin": "3%"}}, "another value of 'goal.margin'"),
    ):
        with pytest.raises(netgain.UserError, match=f"overwrites nothing.*{words}"):
            netgain.start(**{"table": table, "target": "y", "folder": tmp_path / "s"} | changed)


@pytest.mark.parametrize(
    "labels", [["1", "2"], [1, 2], [1.0, 2.0], [False, True], pd.Categorical([3, 4]), pd.array([3, 4], "Int64")]
)
def test_a_frames_labels_come_back_as_they_were(tmp_path, labels):
    frame = pd.DataFrame({"x": [0.5, 1.5], "y": labels})
    _write_frame(frame, "y", tmp_path / "t.parquet")
    config = Config.model_validate({"data": {"path": "t.parquet", "target": "y"}})
    classes = tuple(read_table("t.parquet", config.data, root=tmp_path).cells.y)
    typed = typed_labels(classes, _label_type(Study(tmp_path, config)))
    assert list(map(repr, typed.values())) == list(map(repr, frame.y.tolist()))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda table: netgain.start(table, target="why"), "data.target"),
        (lambda table: netgain.start(table, target=table.y), "name of one of the table's columns"),
        (lambda table: netgain.start(table.head(0), target="y"), "is empty"),
        (lambda table: netgain.start(table[["a", "a", "y"]], target="y"), "share the name"),
        (lambda table: netgain.start(table.to_numpy(), target="y"), "not as ndarray"),
        (lambda table: netgain.start("absent.csv", target="y"), "There is no file"),
        (lambda table: netgain.start(table, target="y", settings={"goal.margn": 1}), "Did you mean `goal.margin`"),
        (lambda table: netgain.start(table, target="y", settings=["seed=1"]), "as a dictionary"),
        (lambda table: netgain.start(table, "y", settings={"analysis.groups": ["color"]}), "Did you mean 'colour'"),
        (lambda table: netgain.start(table, "a", settings={"goal.metric": "rmsle"}), "negative"),
        (lambda table: netgain.open("absent"), "There is no absent"),
        (lambda table: netgain.open(table), "by its path"),
        (lambda table: netgain.load("absent.netgain"), "netgain save"),
    ],
)
def test_a_mistake_gets_one_message_and_writes_nothing(table_of, tmp_path, monkeypatch, call, words):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(netgain.UserError, match=words):
        call(table_of(rows=60))
    assert list(tmp_path.iterdir()) == []


def test_settings_mean_what_they_would_in_the_config():
    given = {
        "data": {"path": "t", "target": "no", "drop": ["a, b"]},
        "data.types": {"x.y": "category"},
        "split.random": True,
    }
    config = load_config(None, Config, as_overrides(given))
    assert (config.data.target, config.data.drop, config.data.types) == ("no", ("a, b",), {"x.y": "category"})
    assert config.split.random


def test_a_result_is_the_reports_and_a_failure_is_the_commands(finished, capsys):
    study = netgain.open(finished.root)
    result = study.run()
    assert {key: getattr(result, key) for key in finished.results()} == finished.results()
    assert len(repr(result)) < 100 + len(str(finished.root))
    assert "up to date" in capsys.readouterr().out
    with pytest.raises(netgain.UserError) as failure:
        study.draft({"training.epoch": 3})
    assert f"netgain: {failure.value}\n" == finished.netgain("run", "--set", "training.epoch=3", status=2)


@pytest.mark.parametrize("variable", [("MPLBACKEND", INLINE), ("JPY_PARENT_PID", "1")])
def test_a_cell_is_never_asked_and_never_taken_to_agree(monkeypatch, variable):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr(sys, "stdin", io.StringIO())
    assert console.confirm("Open them?")
    monkeypatch.setenv(*variable)
    assert not console.confirm("Open them?")
    monkeypatch.setattr(sys, "stdin", Terminal("yes\n"))
    monkeypatch.setattr(sys, "stdout", Terminal())
    assert not console.confirm("Open them?")
    assert not console.is_interactive()


def test_the_command_does_not_inherit_a_backend_that_it_lacks():
    program = (
        "import atexit, os, netgain.cli; os.environ['MPLBACKEND'] = 'no such backend';"
        "atexit.register(lambda: print(os.environ['MPLBACKEND'])); netgain.cli.main(['--help'])"
    )
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True, cwd=SCRIPTS)
    assert ended.stdout.split()[-1] == "agg"


def test_windows_gets_its_own_quotes_and_a_path_to_another_drive(monkeypatch, tmp_path):
    monkeypatch.setattr(console.sys, "platform", "win32")
    assert [console.shell_word(text) for text in (r"a\b.yaml", r"my study\b")] == [r"a\b.yaml", r'"my study\b"']
    monkeypatch.undo()
    relpath = ntpath.relpath
    monkeypatch.setattr(files.os.path, "relpath", lambda path, start: relpath(r"D:\data", r"C:\study"))
    assert files.relative_path(tmp_path) == tmp_path.as_posix()


def test_colabs_packages_are_not_taken_for_the_teams_files():
    assert is_installed(Path("/usr/local/lib/python3.12/dist-packages/sklearn/base.py"))
    assert not is_installed(Path("/content/eda/features.py"))


def test_a_frame_starts_a_hand_in_in_a_course_repository(table_of, tmp_path, monkeypatch):
    files.write_text(tmp_path / "mkdocs.yml", "site_name: Course")
    files.write_text(tmp_path / "docs/index.md", "# Course")
    monkeypatch.chdir(tmp_path)
    study = netgain.start(table_of(rows=60), target="y")
    assert study.folder == tmp_path / "docs/projects/classification"
    assert netgain.start(table_of(rows=60), target="y") == study
