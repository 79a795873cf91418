import pytest

from netgain.errors import UserError
from netgain.report.notes import new_notes, notes_files, read_notes


def test_new_notes_hold_nothing_but_name_their_table(tmp_path):
    path = tmp_path / "notes.md"
    path.write_text(new_notes('odd: "name".csv', "no"))
    notes = read_notes(path)
    assert (notes.sections, notes.table, notes.target) == ({}, 'odd: "name".csv', "no")
    assert notes_files(path) == [path]


def test_no_word_is_lost_whatever_the_headings(tmp_path):
    path = tmp_path / "notes.md"
    text = (
        "loose\n\n## Step 3: TRAINING\none\n## My own\ntwo\n```\n# 1. Baselines\n```\n## Competition\n![a](b c.png)\n"
    )
    path.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert read_notes(path).sections == {
        "fixes": "loose",
        "3": "one\n#### My own\ntwo\n```\n# 1. Baselines\n```",
        "competition": "![a](b c.png)",
    }
    assert notes_files(path)[1:] == [tmp_path / "b c.png"]


def test_notes_describe_their_table_in_any_file_format_and_no_other(tmp_path):
    path = tmp_path / "notes.md"
    path.write_text(new_notes("adult.csv.gz", "income"))
    notes = read_notes(path)
    assert notes.describe("Adult.xlsx", "Income")
    assert not notes.describe("iris.csv", "income")
    assert not notes.describe("adult.csv.gz", "age")


def test_notes_from_a_newer_release_are_refused(tmp_path):
    (tmp_path / "notes.md").write_text("---\nformat: 2\n---\n")
    with pytest.raises(UserError, match="Upgrade"):
        read_notes(tmp_path / "notes.md")
