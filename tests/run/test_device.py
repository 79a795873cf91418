from netgain.config.loading import load_study
from netgain.run.gather import gather_results


def test_a_study_that_asks_for_a_gpu_repeats_its_look_without_one(finished, monkeypatch):
    before = finished.results()
    study = load_study(finished.configure(device="cuda").root)
    monkeypatch.setattr("torch.cuda.is_available", lambda: True)
    assert gather_results(study).machine != before["machine"]  # so that `verify` allows for other rounding

    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    assert "finds no GPU" in finished.netgain("run")
    assert finished.results() == before
