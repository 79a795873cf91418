"""An unlucky user loses nothing, and nothing false is left behind."""

import errno
import os
import shutil
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import psutil
import pytest

from netgain.base.errors import UserError
from netgain.config.loading import load_study
from netgain.results.evaluation import EvaluationResult
from netgain.run.fingerprint import SCRIPTS
from netgain.run.lock import locked


def start(study):
    command = [sys.executable, str(SCRIPTS / "07_conclusion.py"), "--config", str(study.root), "--set", "workers=2"]
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    # A suite that a shell runs in the background ignores Ctrl-C, and its children would too.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL) if os.name == "posix" else None
    return subprocess.Popen(command, **output, start_new_session=True, preexec_fn=listen)


def wait_until(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.01)
    raise AssertionError("still waiting")


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
def test_a_run_that_is_stopped_again_and_again_ends_with_the_same_files(finished):
    """The copy was made by one worker and this run has two, so the worker count is tested too."""
    expected = finished.published()
    shutil.rmtree(finished.root / "artifacts")
    shutil.rmtree(finished.root / "figures")
    for stage, how in [("01", signal.SIGINT), ("04", signal.SIGKILL), ("05", signal.SIGINT)]:
        with start(finished) as run:
            assert any(line.startswith(stage) and "running" in line for line in run.stdout)
            if stage == "04":
                wait_until(lambda: list(finished.root.glob("artifacts/.resume/04-*/[!.]*")))
            workers = psutil.Process(run.pid).children(recursive=True)
            os.killpg(run.pid, how) if how == signal.SIGINT else run.kill()
            output = run.stdout.read()
            assert "Traceback" not in output
            assert ("Run again" in output) == (how == signal.SIGINT)
            assert run.wait() != 0
        wait_until(lambda workers=workers: all(map(is_gone, workers)))
    finished.netgain("run")
    assert finished.published() == expected


def test_a_second_run_in_the_same_study_is_refused(finished):
    with locked(finished.root / "artifacts"), start(finished) as run:
        assert "Another netgain run" in run.stdout.read()
        assert run.wait() == 2


@pytest.mark.parametrize(("code", "advice"), [(errno.ENOSPC, "Free some space"), (errno.EROFS, "permissions")])
def test_a_failed_write_leaves_the_last_report_whole(finished, monkeypatch, code, advice):
    before = finished.published()
    finished.configure(report={"title": "New"}, analysis={"repeats": 3})
    write = Path.write_bytes

    def fail_halfway(path, content):
        if "docs" not in path.parts:
            return write(path, content)
        write(path, content[:100])
        raise OSError(code, os.strerror(code), str(path))

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", fail_halfway)
        assert advice in finished.netgain("run", status=2)
    assert finished.published() == before
    finished.netgain("run")
    assert "# New" in finished.report()


def test_an_image_that_left_the_notes_leaves_the_figures(finished):
    before, notes = finished.published(), finished.root / "docs/projects/notes.md"
    words = notes.read_text()
    shutil.copy(finished.root / "figures/fig01-gaps.png", finished.root / "shot.png")
    shutil.copy(finished.root / "shot.png", finished.root / "figures/notes-of-ours.png")
    notes.write_text(words + "![rank](../../shot.png)\n")
    finished.netgain("run")
    assert "figures/notes-shot.png" in finished.published()
    notes.write_text(words)
    finished.netgain("run")
    assert set(finished.published()) == {*before, "figures/notes-of-ours.png"}


def test_a_result_that_was_cut_short_is_named(finished):
    (finished.root / "artifacts/05_evaluation/result.json").write_text('{"form')
    with pytest.raises(UserError, match=r"result\.json is damaged"):
        load_study(finished.root).load(EvaluationResult)


def test_words_typed_into_the_report_are_kept(finished):
    page = finished.report_file("index.md")
    original = page.read_text()
    page.write_text(original + "A thought of our own.\n")
    assert "is kept as" in finished.netgain("run")
    assert page.read_text() == original
    assert finished.report_file("index-edited-*.txt").read_text().endswith("A thought of our own.\n")
