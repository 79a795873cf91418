import sys

import pytest
from benchmarks.__main__ import main
from benchmarks.accuracy import standing
from benchmarks.timing import netgain_command


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["speed"], "NAME must be one of"),
        (["network", "--repeats", "0"], "--repeats must be at least 1"),
        (["adult", "--slow", "--peers-python", "absent/python"], "needs pytabkit"),
    ],
)
def test_a_mistake_is_refused_before_any_work(arguments, message, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["benchmarks", *arguments])
    with pytest.raises(SystemExit, match="2"):
        main()
    printed = capsys.readouterr()
    assert message in printed.err and not printed.out


@pytest.mark.parametrize(
    ("peer", "leads", "ending"),
    [
        ("LightGBM", [0] * 7 + [-0.02] * 2, ": met"),
        ("LightGBM", [0] * 8 + [-0.021], "MISSED"),
        ("LightGBM", [0] * 6 + [-0.001] * 3, "MISSED"),
        ("LightGBM", [0.1] * 8, "needs all 9 tables"),
        ("scikit-learn's MLP", [0.1] * 9, ": met"),
        ("scikit-learn's MLP", [0.1] * 8 + [0], "MISSED"),
    ],
)
def test_the_accuracy_targets(peer, leads, ending):
    assert standing(peer, leads).endswith(ending)


def test_a_commands_memory_is_its_own_and_not_the_benchmarks():
    held = b"x" * 300_000_000
    assert 0 < netgain_command("--help").gigabytes < len(held) / 2e9
