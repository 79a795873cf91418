import io
import json
import shutil
import sys

import pytest

from netgain.run import ledger, runner


def edit_ledger(study, change):
    path = study.root / "docs/projects/ledger.json"
    content = json.loads(path.read_bytes())
    change(content["tables"][0])
    path.write_text(json.dumps(content))


def test_another_look_needs_a_reason_and_the_report_lists_every_look(finished):
    finished.configure(evaluation={"seeds": 3}, goal={"margin": "0.001"})
    assert "REOPEN" in finished.netgain("run", "05", status=2)
    assert len(finished.looks()) == 1
    finished.netgain("run", "--reopen", "a third | seed")
    assert [look["reason"] for look in finished.looks()] == [None, "a third | seed"]
    assert finished.results()["looks"] == 2
    assert r"a third \| seed" in finished.report()
    assert "The criterion was changed after training began" in finished.report()


def test_one_changed_cell_is_another_look(finished):
    table = finished.root / "table.csv"
    table.write_text(table.read_text().replace("red", "blue", 1))
    assert "REOPEN" in finished.netgain("run", "05", status=2)


def test_the_same_table_elsewhere_with_other_report_text_is_the_same_look(finished):
    table = finished.root / "table.csv"
    (finished.root / "moved").mkdir()
    (finished.root / "moved/table.csv").write_text(table.read_text().replace(",", ";"))
    looks = finished.looks()
    finished.configure(data={"path": "moved/table.csv"}, report={"title": "Ours"}).netgain("run")
    assert "# Ours" in finished.report()
    assert finished.looks() == looks


def test_set_never_spends_a_look(finished):
    before = finished.published()
    output = finished.netgain("run", "--set", "evaluation.seeds=3", "--reopen", "why not")
    assert "always gives a draft" in output
    assert finished.published() == before


def test_a_goal_that_is_set_for_one_draft_stays_out_of_the_ledger(finished):
    before = finished.published()
    finished.netgain("run", "01", "--set", "goal.margin=5%")
    assert finished.published() == before


@pytest.mark.parametrize("how", ["deleted", "older", "elsewhere"])
def test_a_ledger_without_the_reports_look_stops_the_run(finished, how):
    if how == "deleted":
        (finished.root / "docs/projects/ledger.json").unlink()
    elif how == "older":
        edit_ledger(finished, lambda table: table["looks"].clear())
    else:
        finished.configure(output={"ledger": "fresh.json"})
    before = finished.published()
    assert "Restore the ledger" in finished.configure(seed=1).netgain("run", status=2)
    assert finished.published() == before


def test_a_first_look_that_is_declined_gives_a_draft(finished, monkeypatch):
    shutil.rmtree(finished.root / "docs")
    monkeypatch.setattr(runner, "confirm", lambda _: False)
    assert "still unopened" in finished.netgain("run", "05")
    assert finished.looks() == []
    monkeypatch.setattr(runner, "confirm", lambda _: True)
    finished.netgain("run", "05")
    assert len(finished.looks()) == 1


@pytest.mark.parametrize("screen", ["stdout", "stderr"])
@pytest.mark.parametrize(("typed", "answer"), [("\n", False), ("", False), (" Yes\n", True)])
def test_on_a_terminal_the_question_defaults_to_no(monkeypatch, screen, typed, answer):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr(sys, "stdin", Terminal(typed))
    monkeypatch.setattr(sys, "stdout", io.StringIO())
    monkeypatch.setattr(sys, screen, Terminal())
    assert runner.confirm("Open them?") is answer
    assert getattr(sys, screen).getvalue() == "Open them? [y/N] "


def test_stage_06_by_name_never_takes_a_look(finished):
    shutil.rmtree(finished.root / "docs")
    assert "This is a draft" in finished.netgain("run", "06")
    assert finished.looks() == []


def test_the_look_is_on_record_before_a_test_row_is_read(finished, monkeypatch):
    shutil.rmtree(finished.root / "docs")

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(ledger, "record_result", interrupt)
        output = finished.netgain("run", "05", status=130)
    assert "ROC-AUC" not in output
    assert [look["outcomes"] for look in finished.looks()] == [[]]
    finished.netgain("run", "05")
    assert [len(look["outcomes"]) for look in finished.looks()] == [1]


def test_reproduction_retrains_the_recorded_choice_and_discloses_a_revision(finished):
    def as_if_from_older_code(table):
        table["looks"][0]["decision"]["network"]["hidden"] = [5]
        table["looks"][0]["outcomes"][0] |= {"software": "older", "network": {"mean": 0.1, "std": 0.0}}

    edit_ledger(finished, as_if_from_older_code)
    finished.netgain("run")
    evaluation = finished.results()["evaluation"]
    assert (evaluation["decision"]["network"]["hidden"], evaluation["search_disagrees"]) == ([5], True)
    assert [len(look["outcomes"]) for look in finished.looks()] == [2]
    assert "revision 1" in finished.report()


@pytest.mark.parametrize(
    ("content", "message"),
    [('{"format": 1, "tab', "damaged"), ("", "damaged"), ('{"format": 3, "tables": []}', "newer")],
)
def test_an_unreadable_ledger_stops_the_run_and_is_left_alone(finished, content, message):
    path = finished.root / "docs/projects/ledger.json"
    path.write_text(content)
    assert message in finished.netgain("run", status=2)
    assert path.read_text() == content


def test_another_table_gets_a_first_look_and_nothing_of_the_old_report(finished, table_of):
    notes = finished.root / "docs/projects/notes.md"
    notes.write_text(notes.read_text() + "\nWords on colours.\n")
    (finished.root / "figures/ours.png").write_text("not netgain's")
    table_of("regression").set_axis(list("pqrst"), axis=1).to_csv(finished.root / "other.csv", index=False)
    finished.configure(data={"path": "other.csv", "target": "t"}, report={"table": "table.csv", "title": "Colours"})
    assert "notes are left out" in finished.netgain("run")
    assert finished.results()["looks"] == 1
    assert "colour" not in finished.report().lower()
    shown = {path.name for path in (finished.root / "figures").iterdir() if path.name in finished.report()}
    assert {path.name for path in (finished.root / "figures").iterdir()} == shown | {"ours.png"}
