import pytest

from netgain.config.study import SCRIPTS


@pytest.mark.parametrize(("factor", "outcome"), [(1, "passed"), (1000, "FAILED")])
def test_the_first_loss_fails_for_huge_outputs_and_not_for_an_outlying_target(
    study_at, table_of, tmp_path, factor, outcome
):
    table = table_of("regression")
    table.loc[::100, "y"] = [-1e5, -2e5, -3e5]  # standardized, the other targets are then all but zero
    study = study_at(tmp_path, table)
    (tmp_path / "code").mkdir()
    source = (SCRIPTS / "network.py").read_text(encoding="utf-8")
    (tmp_path / "code/network.py").write_text(
        source.replace("return self.output", f"return {factor} * self.output"), "utf-8"
    )
    assert f"for an output of zero: {outcome}" in study.netgain("run", "02")
