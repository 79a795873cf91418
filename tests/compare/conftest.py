import contextlib
import io

import pytest
import yaml

from netgain.commands.compare import _load_tables, compare
from netgain.compare.crossvalidation import cross_validate
from netgain.config.compare import ComparisonFile
from netgain.config.loading import load_config
from netgain.run.workers import Pool


class ComparisonFolder:
    def __init__(self, root, table, sections=(), **keys):
        self.root = root
        root.mkdir(exist_ok=True)
        table.to_csv(root / "table.csv", index=False)
        config = {"tables": {"t": {"path": "table.csv", "target": "y"}}} | keys
        config = config if "holdout" in keys else {"folds": 3} | config
        file = {"workers": 1, "compare": config, **dict(sections)}
        (root / "config.yaml").write_text(yaml.safe_dump(file, sort_keys=False))

    def results(self):
        """Without the report."""
        file = load_config(self.root, ComparisonFile)
        return cross_validate(_load_tables(file, self.root), file.compare, Pool(1))

    def run(self, *overrides):
        with contextlib.redirect_stdout(io.StringIO()) as output:
            compare(self.root, overrides)
        return output.getvalue()

    def text(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def files(self):
        paths = (path.relative_to(self.root) for path in self.root.rglob("*") if path.is_file())
        return {path.as_posix(): (self.root / path).read_bytes() for path in paths if path.parts[0] != "artifacts"}


@pytest.fixture(scope="session")
def comparison_at():
    return ComparisonFolder


@pytest.fixture
def no_drawing(monkeypatch):
    """Figures take most of a small comparison's time."""
    from netgain.report.comparison import document, figures

    @contextlib.contextmanager
    def title_only(path, title):
        path.parent.mkdir(exist_ok=True)
        path.write_text(title)
        yield None

    monkeypatch.setattr(document, "figure_file", title_only)
    for name in [name for name in vars(figures) if name.startswith("draw_")]:
        monkeypatch.setattr(figures, name, lambda *_: None)
