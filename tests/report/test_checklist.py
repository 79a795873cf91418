import pytest

from netgain.config.loading import load_study
from netgain.report.checklist import checklist
from netgain.report.document import render_markdown
from netgain.report.results import read_results


def unmet(study):
    items = checklist(read_results(study.report_file("results.json")), load_study(study.root))
    return {item.requirement for item in items if not item.is_met}


def test_the_checklist_follows_the_study(finished):
    before = unmet(finished)
    assert {"configurations searched: 3", "final seeds: 2", "the team is named"} <= before
    assert "the test rows were used once" not in before

    notes = finished.root / "docs/projects/notes.md"
    notes.write_text(notes.read_text().replace("## Who an error affects\n", "## Who an error affects\nPainters.\n"))
    finished.configure(report={"team": ["A team"]})
    assert before - unmet(finished) == {"the team is named", "who an error affects is stated"}


@pytest.mark.parametrize("ai_use", ["none", "None.", "nenhum", "No AI was used"])
def test_an_untouched_starter_is_disclosed_and_cannot_pass_for_the_teams_own(finished, ai_use):
    authorship = {"the network is the team's own", "the use of AI is declared"}
    study = load_study(finished.configure(report={"ai_use": ai_use}).root)
    results = read_results(finished.report_file("results.json"))
    assert authorship <= unmet(finished)
    assert "training loop are netgain's **unchanged starter**" in render_markdown(results, study)

    edited = results.model_copy(update={"unchanged_starters": ()})
    assert not authorship & {item.requirement for item in checklist(edited, study) if not item.is_met}
    assert "unchanged starter" not in render_markdown(edited, study)
    assert "wrote this report's text" in render_markdown(edited, study)

    finished.configure(report={"ai_use": "No chatbot, but netgain wrote the text"})
    assert authorship & unmet(finished) == {"the network is the team's own"}


def test_a_study_that_is_no_coursework_gets_no_checklist(finished):
    assert "Rubric" not in finished.configure(report={"title": "Churn"}).netgain("run")
    assert "Rubric" in finished.configure(output={"snippets": "code"}).netgain("run")
