"""The team's network, loop and stage scripts: what counts as theirs, what reruns, and what a look records."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from netgain.config.loading import load_study
from netgain.config.study import SCRIPTS
from netgain.data.starters import STARTERS, source_digest
from netgain.results.pipeline import PipelineResult
from netgain.run import ledger, own_code, runner, stamps


def write(study, name, text):
    path = study.root / "code" / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text.encode())
    return path


def ours(name):
    return (SCRIPTS / name).read_text(encoding="utf-8")


def differs(folder):
    study = load_study(folder.root)
    return ledger.what_differs(study, study.load(PipelineResult)).splitlines()[1:]


def stale(folder):
    study = load_study(folder.root)
    return " ".join(s for s in stamps.STAGES if stamps.why_stale(study, s, stamps.stage_inputs(study, s)))


@pytest.mark.parametrize("name", STARTERS)
def test_the_starters_digests_are_on_record(name):
    digest = source_digest([SCRIPTS / name])
    assert digest in STARTERS[name], f'If netgain is to hand this {name} out, add "{digest}" to STARTERS.'


def test_a_digest_ignores_words_and_layout_but_not_code(tmp_path):
    def digest(text):
        (tmp_path / "a.py").write_bytes(text.encode())
        return source_digest([tmp_path / "a.py"])

    plain = digest("def f(x):\n    return f'{x:>{3}} a', 0\n")
    assert digest('"""Ours."""\r\n\r\ndef f(x):  # why\r\n  "Doc."\r\n  return (f"{x:>{3}} a",\r\n 0)\r\n') == plain
    others = [
        digest(f"def f(x):\n    return f'{{x:>{{3}}}} a', {last}\n") for last in ("1", "None", "False", "0.0", "''")
    ]
    assert len({plain, *others}) == 6


def test_a_comment_in_the_network_reruns_stage_02_onward_and_is_the_same_look(finished):
    write(finished, "network.py", ours("network.py").replace("\n", "\r\n") + "# ours\r\n")
    assert stale(finished) == "02 03 04 05 06 07"
    assert differs(finished) == []
    assert own_code.unchanged_starters(load_study(finished.root)) == ("network.py", "train.py")
    assert finished.results()["unchanged_starters"] == ["network.py", "train.py"]


def test_an_edited_loop_and_what_it_imports_are_part_of_a_look(finished):
    write(finished, "train.py", ours("train.py") + "import extras\n")
    write(finished, "extras.py", "RATE = 1\n")
    study = load_study(finished.root)
    assert own_code.unchanged_starters(study) == ("network.py",)
    assert differs(finished)[0].startswith("  train.py was edited")
    before = own_code.own_code(study), stamps.stage_inputs(study, "02")
    write(finished, "extras.py", "RATE = 2\n")
    assert own_code.own_code(study) != before[0]
    assert stamps.stage_inputs(study, "02") != before[1]


def test_an_edit_of_a_clones_own_network_is_no_starter(finished, monkeypatch):
    write(finished, "network.py", ours("network.py") + "WIDTH = 3\n")
    for module in ("netgain.config.study", "netgain.run.own_code"):
        monkeypatch.setattr(f"{module}.SCRIPTS", finished.root / "code")
    assert "network.py" not in own_code.unchanged_starters(load_study(finished.root))


def test_the_starter_under_another_name_is_still_the_starter(finished):
    write(finished, "model.py", ours("network.py"))
    study = load_study(finished.configure(network={"module": "code/model.py:Network"}).root)
    assert own_code.unchanged_starters(study) == ("network.py", "train.py")
    write(finished, "model.py", ours("network.py") + "WIDTH = 3\n")
    assert own_code.unchanged_starters(study) == ("train.py",)


def test_baselines_and_costs_rerun_only_the_stages_that_use_them(finished):
    assert stale(finished.configure(baselines={"extra": ["forest"]})) == "01 05 06 07"
    assert stale(finished.configure(costs={"false_negative": 2})) == "01 03 04 05 06 07"


def test_a_studys_own_script_replaces_netgains_and_is_part_of_a_look(finished):
    write(finished, "03_training.py", "# A copy.\n" + ours("03_training.py"))
    write(finished, "06_error_analysis.py", ours("06_error_analysis.py") + "print('no test rows here')\n")
    assert differs(finished) == []
    write(finished, "words.py", "GREETING = 'our own stage'\n")
    write(finished, "03_training.py", ours("03_training.py") + "import words\nprint(words.GREETING)\n")
    assert "our own stage" in finished.netgain("run", "03")
    write(finished, "words.py", "GREETING = 'our new stage'\n")
    assert "our new stage" in finished.netgain("run", "03")
    assert "03_training.py was edited" in finished.netgain("run", "05", status=2)


def test_an_unedited_script_of_an_earlier_release_gives_way_to_netgains(finished, monkeypatch):
    old = write(finished, "03_training.py", "import netgain.gone\n")
    monkeypatch.setattr(own_code, "EARLIER_SCRIPTS", (source_digest([old]),))
    assert (stale(finished), differs(finished)) == ("", [])


def test_python_runs_the_very_file_that_it_is_given(finished):
    header = "from netgain.cli import run_script\nif __name__ == '__main__':\n    run_script(__file__)\n"
    variant = write(finished, "03_my_variant.py", header + "def main(study):\n    print('the variant')\n")
    program = (
        f"import runpy, sys; sys.path[0] = {str(SCRIPTS)!r}; runpy.run_path({str(variant)!r}, run_name='__main__')"
    )
    ended = subprocess.run([sys.executable, "-c", program], cwd=finished.root, capture_output=True, check=True)
    assert b"the variant" in ended.stdout
    assert stale(finished) == "03 07"


def test_a_variant_that_opens_the_test_rows_is_on_record(finished):
    variant = write(finished, "05_mine.py", ours("05_evaluation.py") + "EDITED = True\n")
    shutil.rmtree(finished.root / "docs")
    runner.run(replace(load_study(finished.root), script=variant), "05")
    assert list(finished.looks()[0]["code"]) == ["05_evaluation.py"]
    assert "put back to netgain's original" in json.dumps(differs(finished))


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("def main(study):\n    return 1 / 0\n", ["line 2, in main", "return 1 / 0", "ZeroDivisionError"]),
        ("def main(study):\n    study.folder('9')\n", ["line 2, in main", "KeyError"]),
        ("def main(study):\n    open('absent.csv')\n", ["line 2, in main", "absent.csv"]),
        ("def main(study:\n", ["line 1", "SyntaxError"]),
        ("x = 1\n", ["no `main(study)`"]),
    ],
)
def test_an_error_in_the_teams_script_shows_their_lines_alone(finished, text, shown):
    write(finished, "02_network.py", text)
    said = finished.netgain("run", "02", status=2)
    assert all(part in said for part in shown)
    assert "study.py" not in said and "runner.py" not in said
