import re

import pytest

from netgain.base.errors import UserError
from netgain.report.notes import HEADINGS, new_notes, notes_files, read_notes, translate_blank_notes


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


@pytest.mark.parametrize(("written", "wanted"), [("en", "pt"), ("pt", "en")])
def test_a_change_of_language_translates_blank_notes_and_leaves_any_others_whole(tmp_path, written, wanted):
    path, blank, keys = tmp_path / "notes.md", new_notes("t.csv", "y", written), iter(HEADINGS)
    filled = re.sub(r"(?m)^## .*", lambda heading: f"{heading[0]}\nAbout {next(keys)}.", blank)
    for text, expected in ((blank, new_notes("t.csv", "y", wanted)), (filled, filled)):
        path.write_text(text, encoding="utf-8")
        translate_blank_notes(path, "t.csv", "y", wanted)
        assert path.read_text(encoding="utf-8") == expected
    assert read_notes(path).sections == {key: f"About {key}." for key in HEADINGS}


def test_a_teams_own_portuguese_subheading_stays_where_it_is(tmp_path):
    (tmp_path / "notes.md").write_text("## 1. Baselines\n### Conclusão\num\n## Etapa 2: a rede\ndois", encoding="utf-8")
    assert read_notes(tmp_path / "notes.md").sections == {"1": "#### Conclusão\num", "2": "dois"}
