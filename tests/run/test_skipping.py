import os
import re

import pytest

from netgain.run import fingerprint


def stages_run(output):
    return re.findall(r"^(0\d) .*: running", output, re.MULTILINE)


def test_a_second_run_skips_every_stage_whatever_the_files_dates(finished):
    before = finished.published()
    for path in finished.root.rglob("*"):
        os.utime(path, (0, 0))
    output = finished.netgain("run")
    assert (stages_run(output), output.count("skipped")) == ([], 8)
    assert finished.published() == before


def test_a_search_setting_reruns_stage_04_onward_as_a_draft(finished):
    before = finished.published()
    output = finished.configure(search={"configurations": 4}).netgain("run")
    assert stages_run(output) == ["04", "05", "06", "07"]
    assert "the config's `search` changed" in output
    assert "REOPEN" in output.splitlines()[-1]
    assert finished.published() == before
    assert finished.results(draft=True)["draft"] is True
    assert "optimistic" in finished.report(draft=True)


def test_notes_rerun_stage_07_alone_and_are_merged_in(finished):
    notes = finished.root / "docs/projects/notes.md"
    (notes.parent / "our rank.png").write_bytes(next((finished.root / "figures").iterdir()).read_bytes())
    notes.write_text(notes.read_text() + "\nWe came **third**. ![rank](our%20rank.png)\n")
    written = notes.read_bytes()
    assert stages_run(finished.netgain("run")) == ["07"]
    link = re.search(r"We came \*\*third\*\*. !\[rank\]\((.*)\)", finished.report())[1]
    assert (finished.report_file("index.md").parent / link).is_file()
    assert notes.read_bytes() == written


def test_a_template_counts_for_stage_07_alone(finished, monkeypatch):
    monkeypatch.setattr(fingerprint, "templates_digest", lambda: "edited")
    assert stages_run(finished.netgain("run")) == ["07"]


@pytest.mark.parametrize(("pattern", "stage"), [("00_*/rows/features.parquet", "00"), ("03_*/result.json", "03")])
def test_a_truncated_artifact_is_made_again_and_nothing_after_it(finished, pattern, stage):
    (path,) = (finished.root / "artifacts").glob(pattern)
    whole = path.read_bytes()
    path.write_bytes(whole[:20])
    assert stages_run(finished.netgain("run")) == [stage]
    assert path.read_bytes() == whole


def test_a_deleted_figure_is_published_again(finished):
    before = finished.published()
    (finished.root / "figures/fig01-gaps.png").unlink()
    assert stages_run(finished.netgain("run")) == ["07"]
    assert finished.published() == before


def test_clean_keeps_all_that_cannot_be_recomputed(finished):
    before = finished.published()
    (finished.root / "artifacts/mine.txt").write_text("mine")
    finished.netgain("clean")
    assert [path.name for path in (finished.root / "artifacts").glob("[!.]*")] == ["mine.txt"]
    assert finished.published() == before
    assert (finished.root / "table.csv").exists()


def test_an_unknown_stage_is_refused(finished):
    assert "one of 00" in finished.netgain("run", "8", status=2)
