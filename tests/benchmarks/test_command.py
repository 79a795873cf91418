import sys

import pytest
from benchmarks.__main__ import main
from benchmarks.accuracy import ratio, standing
from benchmarks.timing import netgain_command


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["speed"], "NAME must be one of"),
        (["commands", "--repeats", "0"], "--repeats must be at least 1"),
        (["accuracy", "--slow", "--peers-python", "absent/python"], "needs autogluon"),
    ],
)
def test_a_mistake_is_refused_before_any_work(arguments, message, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["benchmarks", *arguments])
    with pytest.raises(SystemExit, match="2"):
        main()
    printed = capsys.readouterr()
    assert message in printed.err and not printed.out


def test_a_standing_counts_ties_and_gives_the_median_and_the_worst():
    ratios = [ratio(0.9, 1), ratio(0, 0), ratio(3, 2)]
    assert (
        standing(ratios)
        == "at least as good on 2 of 3; its error is 1.000 times as large at the median, and 1.500 at worst."
    )


def test_a_commands_memory_is_its_own_and_not_the_benchmarks():
    held = b"x" * 300_000_000
    assert 0 < netgain_command("--help").gigabytes < len(held) / 2e9
