from netgain.config.loading import load_study
from netgain.report.checklist import checklist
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
