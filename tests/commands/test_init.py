import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from netgain.base.errors import UserError
from netgain.base.files import write_text
from netgain.commands import init as command
from netgain.config.loading import load_study
from netgain.config.study import SCRIPTS
from netgain.data.study_rows import read_rows
from netgain.report.document import is_unedited
from netgain.report.notes import read_notes
from netgain.report.placeholder import is_placeholder


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(100, size=(80, 3)), columns=["a", "b", "c"])
    frame = frame.assign(total=frame.a + frame.b, label=rng.choice(["no", "yes"], 80))
    frame.to_csv("my table.csv", index=False)
    return frame


def test_the_study_loads_from_its_own_folder_with_every_override():
    overrides = ["data.drop=[a, total]", "data.labels={no: stays}", "seed=7", "workers=1", "training.optimizer=sgd"]
    command.init("my table.csv", "Label", Path("studies/new"), overrides)
    study = load_study(Path("studies/new"))
    config = study.config
    assert Path("studies/new/config.yaml").read_text().startswith("format: 1\n")
    assert (config.data.path, config.data.target, config.data.task) == ("../../my table.csv", "label", "classification")
    assert (config.data.labels, config.seed, config.workers, config.training.optimizer) == (
        {"no": "stays"},
        7,
        1,
        "sgd",
    )
    assert read_rows(study.root, config).features == ["b", "c"]
    assert "margin" not in config.goal.model_fields_set
    assert config.report.table == read_notes(study.notes_path).table == "my table.csv"


@pytest.mark.parametrize(
    "name", ["no", "null", "~", "a: b # c", "[x]", "\"q'\\", "1e3", "- x", "Março 😀", "a\nb", "*x"]
)
def test_any_target_name_survives_yaml(table, name):
    table.rename(columns={"label": name}).to_csv("t.csv", index=False)
    command.init("t.csv", name, Path())
    assert load_study(Path()).config.data.target == name


def test_an_absolute_path_to_elsewhere_is_kept(tmp_path, monkeypatch):
    (tmp_path / "study").mkdir()
    monkeypatch.chdir("study")
    command.init(str(tmp_path / "my table.csv"), "label", Path())
    assert Path(load_study(Path()).config.data.path) == tmp_path / "my table.csv"


def test_a_disguised_target_is_named_at_once_and_left_to_the_user(capsys):
    command.init("my table.csv", "total", Path())
    assert "exact linear function of a and b" in capsys.readouterr().out
    assert "# drop: [a, b]" in Path("config.yaml").read_text()


def test_the_margin_is_asked_on_a_terminal_until_it_is_valid(monkeypatch):
    answers = iter(["lots", "5%"])
    monkeypatch.setattr(command, "is_interactive", lambda: True)
    monkeypatch.setattr("builtins.input", lambda prompt: next(answers))
    command.init("my table.csv", "label", Path())
    assert load_study(Path()).config.goal.margin == "5%"


def test_nothing_is_overwritten():
    notes = Path("docs/projects/notes.md")
    notes.parent.mkdir(parents=True)
    notes.write_text("mine")
    command.init("my table.csv", "label", Path())
    before = Path("config.yaml").read_text()
    with pytest.raises(UserError, match="overwrites nothing"):
        command.init("my table.csv", "c", Path())
    assert (notes.read_text(), Path("config.yaml").read_text()) == ("mine", before)


@pytest.mark.parametrize(("target", "overrides"), [("lable", []), ("label", ["goal.metric=mae"]), ("label", ["sed=1"])])
def test_nothing_is_written_on_an_error(target, overrides):
    with pytest.raises(UserError):
        command.init("my table.csv", target, Path("study"), overrides)
    assert not Path("study").exists()


def test_the_study_gets_the_starter_unless_it_has_its_own(capsys):
    write_text(Path("code/network.py"), "# ours")
    command.init("my table.csv", "label", Path())
    assert Path("code/network.py").read_text() == "# ours"
    assert Path("code/train.py").read_bytes() == (SCRIPTS / "train.py").read_bytes()
    assert f"Wrote {Path('code/train.py')}" in capsys.readouterr().out
    assert "ai_use: none" not in Path("config.yaml").read_text()


FOLDER = Path("docs/projects/classification")
NOTICE = "---\nproject: classification\nai_use: none\n---\n\n# Classification\n\nYour report goes here.\n"
FORM = "# 2. Rede\n\n## 1. Dados\n\nDescreva a tabela.\n\n| Item | Valor |\n|---|---|\n| Linhas | |\n| Colunas | |\n"


def course(page):
    write_text(Path("mkdocs.yml"), "site_name: Course\n")
    write_text(FOLDER / "index.md", page)


def git(*arguments):
    subprocess.run(["git", "-c", "user.name=test", "-c", "user.email=t@example.org", *arguments], check=True)


@pytest.mark.parametrize("page", [NOTICE, FORM, "# Classification\n", ""])
def test_in_a_course_repository_the_study_is_the_hand_in_folder(page):
    course(page)
    command.init("my table.csv", "label", Path())
    study = load_study(FOLDER)
    assert study.config.data.path == "../../../my table.csv"
    assert study.final_report_folders["classification"] == study.root
    assert study.artifacts.resolve() == Path(".netgain/classification").resolve()
    assert sorted(path.name for path in Path().iterdir()) == [".netgain", "docs", "mkdocs.yml", "my table.csv"]
    assert list(Path("docs").rglob("*.md")) == [FOLDER / "index.md"]
    assert is_unedited((FOLDER / "index.md").read_text())
    assert len(list(FOLDER.rglob("*.py"))) == 10
    with pytest.raises(UserError, match="overwrites nothing"):
        command.init("my table.csv", "label", Path())


@pytest.mark.parametrize(
    "page", ["# Churn\n\nMost clients stay.\n", NOTICE + "\nTenure matters most.\n", FORM + "\nUsamos o F1.\n"]
)
def test_a_page_with_the_teams_own_text_is_kept(page, capsys):
    course(page)
    command.init("my table.csv", "label", Path())
    assert (FOLDER / "index.md").read_text() == page
    assert "Kept index.md" in capsys.readouterr().out


def test_a_form_that_was_changed_since_its_first_commit_is_the_teams():
    course(FORM)
    git("init", "-q")
    git("add", "docs")
    git("commit", "-qm", "Template")
    assert is_placeholder(FOLDER / "index.md")
    write_text(FOLDER / "index.md", FORM.replace("Descreva a tabela", "Uma linha por cliente"))
    assert not is_placeholder(FOLDER / "index.md")
    git("commit", "-qam", "Start")
    assert not is_placeholder(FOLDER / "index.md")


def test_a_table_that_a_clone_would_lack_is_copied(tmp_path, monkeypatch):
    (tmp_path / "course").mkdir()
    monkeypatch.chdir("course")
    course(NOTICE)
    command.init("../my table.csv", "label", Path())
    assert load_study(FOLDER).config.data.path == "data/my table.csv"
    assert (FOLDER / "data/my table.csv").read_bytes() == (tmp_path / "my table.csv").read_bytes()
