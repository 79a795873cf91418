"""Two teammates' ledgers, as real git merges them."""

import json
import random
import subprocess
from pathlib import Path

import pytest

from netgain.config.study import SCRIPTS
from netgain.results.ledger import Ledger
from netgain.run import ledger_file

STORED = Path(__file__).parents[1] / "stored/format-1/ledger.json"


def git(folder, *arguments):
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.org")
    return subprocess.run(["git", *identity, *arguments], cwd=folder, capture_output=True, check=False).returncode


def worked_on(ledger, who, rng):
    """With further looks, or revisions, that bear a teammate's name."""
    (table,) = ledger.tables
    looks, example = list(table.looks), ledger_file.read(STORED).tables[0].looks[0]
    for step in range(rng.randint(1, 3)):
        outcome = example.outcomes[0].model_copy(update={"software": f"{who}{step}", "baseline_score": rng.random()})
        if looks and rng.random() < 0.4:
            index = rng.randrange(len(looks))
            looks[index] = looks[index].model_copy(update={"outcomes": (*looks[index].outcomes, outcome)})
        else:
            settings = example.settings | {"seed": rng.randrange(1000)}
            looks.append(
                example.model_copy(update={"reason": f"{who}{step}", "settings": settings, "outcomes": (outcome,)})
            )
    return Ledger(tables=(table.model_copy(update={"looks": tuple(looks)}),))


def entries(ledger):
    looks = (look for table in ledger.tables for look in table.looks)
    return {(look.model_dump_json(exclude={"outcomes"}), outcome) for look in looks for outcome in look.outcomes}


@pytest.mark.parametrize("style", [(), ("--diff3",)])
def test_whatever_two_teammates_add_survives(tmp_path, style):
    for seed in range(40):
        rng, base = random.Random(seed), ledger_file.read(STORED)
        ours, theirs = worked_on(base, "ours", rng), worked_on(base, "theirs", rng)
        for name, ledger in (("ours", ours), ("base", base), ("theirs", theirs)):
            ledger_file.write(tmp_path / name, ledger)
        if seed % 2:
            (tmp_path / "base").write_bytes(STORED.read_bytes() if seed % 4 == 1 else b"")
        git(tmp_path, "merge-file", *style, "ours", "base", "theirs")
        assert entries(ledger_file.read(tmp_path / "ours")) == entries(ours) | entries(theirs), seed


def test_a_run_after_a_git_merge_keeps_both_looks_and_reports_them(finished):
    root, path = finished.root, finished.root / "docs/projects/ledger.json"
    base = ledger_file.read(path)
    (table,) = base.tables
    git(root, "init", "-b", "main")
    git(root, "add", "docs")
    git(root, "commit", "-m", "First look")
    for branch, seeds in (("theirs", 3), ("ours", 4)):
        git(root, "checkout", "-b", branch, "main")
        settings = table.looks[0].settings | {"evaluation": {"seeds": seeds}}
        look = table.looks[0].model_copy(update={"reason": f"{branch} had an idea", "settings": settings})
        ledger_file.write(path, Ledger(tables=(table.model_copy(update={"looks": (*table.looks, look)}),)))
        finished.report_file("results.json").write_text(json.dumps(finished.results() | {"checksum": branch}, indent=1))
        git(root, "commit", "-am", "Second look")
    assert git(root, "merge", "theirs") == 1
    assert "Joined both sides" in finished.netgain("run")
    assert [look["reason"] for look in finished.looks()] == [None, "ours had an idea", "theirs had an idea"]
    assert "used 3 times" in finished.report()


def test_the_same_look_on_two_days_is_one():
    ours = ledger_file.read(STORED)
    later = Ledger.model_validate_json(ours.model_dump_json().replace(ours.tables[0].looks[0].date, "2999-01-01"))
    assert ledger_file.merged(later, ours).tables[0].looks == ours.tables[0].looks


def test_a_format_1_ledger_is_written_as_format_2_with_all_that_it_held(tmp_path):
    def holds(new, old):
        if isinstance(old, dict):
            return all(holds(new[key], value) for key, value in old.items())
        return all(holds(*pair) for pair in zip(new, old, strict=True)) if isinstance(old, list) else new == old

    ledger_file.write(tmp_path / "ledger.json", ledger_file.read(STORED))
    old, new = (json.loads(path.read_bytes()) for path in (STORED, tmp_path / "ledger.json"))
    assert (old["format"], new["format"]) == (1, 2)
    was, now = (ledger["tables"][0]["looks"][0]["decision"] for ledger in (old, new))
    assert now["network"]["balance"] == was["objective"].pop("balance")
    assert now["preference"][0] == was.pop("simplest_baseline")
    assert holds(new["tables"], old["tables"])


@pytest.mark.parametrize("study", [".", "studies/diamonds", "studies/glass"])
def test_a_shipped_ledger_still_begins_with_its_earliest_looks(study):
    (table,) = ledger_file.read(SCRIPTS.parent / study / "docs/projects/ledger.json").tables
    assert [look.outcomes[0].software for look in table.looks[:2]] == ["fc0cb5ed16746734", "158fabe0737c6b0e"]
