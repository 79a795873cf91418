"""Small studies that run through the real command."""

import contextlib
import io
import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from netgain import cli
from netgain.base.files import write_bytes
from netgain.run.workers import use_one_thread

use_one_thread()

# The least that still goes through every step. A test of folds asks for them, as each one trains every model again.
QUICK = {
    "workers": 1,
    "split": {"folds": 1},
    "features": {"encodings": ["plain"]},
    "network": {"hidden": [16]},
    "training": {"epochs": 6, "batch_size": 64},
    "search": {"configurations": 3, "learning_rates": [0.01], "finalists": 1, "members": 1},
    "evaluation": {"seeds": 2, "resamples": 200},
    "analysis": {"repeats": 2},
}


def make_table(kind="binary", rows=300, seed=0):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(size=(rows, 3)).round(3), columns=["a", "b", "c"])
    table["colour"] = rng.choice(["red", "green", "blue"], rows)
    signal = table.a + table.b * table.c + (table.colour == "red") + rng.normal(scale=0.3, size=rows)
    table["y"] = {
        "binary": np.where(signal > 0.8, "yes", "no"),
        "multiclass": pd.cut(signal, [-np.inf, -0.5, 1, np.inf], labels=["low", "middle", "high"]),
        "regression": (10 + signal).round(3),
    }[kind]
    return table


@dataclass
class Folder:
    """A study on disk, used as a person would use it."""

    root: Path

    def configure(self, **sections):
        path = self.root / "config.yaml"
        config = yaml.safe_load(path.read_text()) if path.exists() else {}
        for key, value in sections.items():
            config[key] = config.get(key, {}) | value if isinstance(value, dict) else value
        path.write_text(yaml.safe_dump(config))
        return self

    def netgain(self, *arguments, status=0):
        """Run a command in this process, and return what it printed."""
        output = io.StringIO()
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output), pytest.raises(SystemExit) as end:
            cli.main([*map(str, arguments), "--config", str(self.root)])
        assert (end.value.code or 0) == status, output.getvalue()
        return output.getvalue()

    def report_file(self, name, draft=False):
        (path,) = self.root.glob(f"artifacts/draft/{name}" if draft else f"docs/projects/*/{name}")
        return path

    def report(self, draft=False):
        return self.report_file("index.md", draft).read_text(encoding="utf-8")

    def results(self, draft=False):
        return json.loads(self.report_file("results.json", draft).read_bytes())

    def looks(self):
        ledger = json.loads((self.root / "docs/projects/ledger.json").read_bytes())
        return [look for table in ledger["tables"] for look in table["looks"]]

    def published(self):
        files = [path for name in ("docs", "figures") for path in (self.root / name).rglob("*") if path.is_file()]
        files = [path for path in files if path.parent.name != "drafts"]  # every draft adds to that history
        return {path.relative_to(self.root).as_posix(): path.read_bytes() for path in files}


def start_study(root, table, **sections):
    root.mkdir(parents=True, exist_ok=True)
    table.to_csv(root / "table.csv", index=False)
    return Folder(root).configure(data={"path": "table.csv", "target": "y"}, **QUICK).configure(**sections)


@pytest.fixture(scope="session", autouse=True)
def each_figure_drawn_once():
    """Many tests run the same study, and drawing is a third of its time. `verify` and other processes draw afresh."""
    from netgain.commands import verify  # noqa: F401  (so that it takes the true `draw_figure`)
    from netgain.report import figures

    draw, drawn = figures.draw_figure, {}

    def remembered(figure, stages, folder, language):
        key = figure, language, *(stages[stage].model_dump_json() for stage in sorted(stages))
        if key not in drawn:
            draw(figure, stages, folder, language)
            drawn[key] = (folder / figure.file_name).read_bytes()
        write_bytes(folder / figure.file_name, drawn[key])

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(figures, "draw_figure", remembered)
        yield


@pytest.fixture(scope="session")
def table_of():
    return make_table


@pytest.fixture(scope="session")
def study_at():
    return start_study


@pytest.fixture(scope="session")
def finished_original(tmp_path_factory):
    study = start_study(tmp_path_factory.mktemp("finished") / "café study", make_table())
    study.netgain("run")
    return study


@pytest.fixture
def finished(finished_original, tmp_path):
    """A copy of a binary study that has had its first look. Its path holds a space and an accent."""
    return Folder(Path(shutil.copytree(finished_original.root, tmp_path / finished_original.root.name)))
