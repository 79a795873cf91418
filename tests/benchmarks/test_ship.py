import sys

import pytest
from benchmarks import ship

from netgain.base.jobs import InTurn

FOLDS = ship.Outcome({"dummy": -2, "linear": -1.01, "network": -1}, "linear", 0)
ONE_SET = ship.Outcome({"dummy": -2, "linear": -1.1, "network": -1.2}, "linear", 0)


def test_both_designs_face_the_same_best_model():
    assert (FOLDS.shortfall(ONE_SET), ONE_SET.shortfall(FOLDS), ONE_SET.shortfall()) == pytest.approx((0.01, 0.1, 0))


def test_the_table_pairs_each_draws_two_studies(monkeypatch, capsys):
    monkeypatch.setattr(ship, "Pool", InTurn)
    monkeypatch.setattr(ship, "run_study", lambda draw, folds, _: ONE_SET if folds == 1 and draw.number else FOLDS)
    monkeypatch.setattr(sys, "argv", ["ship", "--draws", "2"])
    ship.main()
    printed = " ".join(capsys.readouterr().out.split())
    assert "150 rows 2 within 2% of the best 100.0% 50.0% +50.0 ± 50.0" in printed
    assert "150 rows 2 within 2% of its own best 100.0% 100.0% +0.0 ± 0.0" in printed
