import _thread
import inspect
import os
import signal
import time
from pathlib import Path

import joblib
import pytest

from netgain.base.errors import UserError
from netgain.run.workers import Pool


def test_an_interrupted_map_keeps_its_finished_jobs(tmp_path):
    done = []

    def square(number, fails_at):
        if number == fails_at:
            raise KeyboardInterrupt
        done.append(number)
        return number**2

    with pytest.raises(KeyboardInterrupt):
        Pool(1, resume_folder=tmp_path).map(square, [(number, 3) for number in range(5)], "")
    (tmp_path / "0-1.pickle").write_bytes(b"\x80")
    done.clear()
    assert Pool(1, resume_folder=tmp_path).map(square, [(number, None) for number in range(5)], "") == [
        0,
        1,
        4,
        9,
        16,
    ]
    assert done == [1, 3, 4]


def test_two_maps_of_one_stage_do_not_share_results(tmp_path):
    workers = Pool(1, resume_folder=tmp_path)
    assert (workers.map(pow, [(2, 3)], ""), workers.map(pow, [(3, 2)], "")) == ([8], [9])


def test_a_killed_worker_gives_a_message():
    with pytest.raises(UserError, match="killed"):
        Pool(2).map(os._exit, [(1,)], "")


def test_a_background_job_runs_beside_the_others_and_is_stopped_if_nobody_waits(tmp_path):
    def wait_for(path):
        while not path.exists():
            time.sleep(0.01)
        return path.name

    pool = Pool(2)
    with pool.in_background(wait_for, tmp_path / "sign") as result:
        pool.map(Path.touch, [(tmp_path / "sign",)], "")
        assert result() == "sign"
    with pytest.raises(ZeroDivisionError), pool.in_background(divmod, 1, 0) as result:
        result()
    with pytest.raises(UserError), pool.in_background(wait_for, tmp_path / "never"):
        raise UserError("a mistake in another stage")


def test_ctrl_c_waits_until_the_workers_have_started_and_then_stops_them_quietly(monkeypatch, recwarn):
    start, started = joblib.Parallel.__call__, []

    def start_interrupted(parallel, jobs):
        _thread.interrupt_main()  # as when another thread receives the signal, which no mask of this one prevents
        started.append(start(parallel, jobs))
        return started[0]

    monkeypatch.setattr(joblib.Parallel, "__call__", start_interrupted)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            Pool(2).map(time.sleep, [(600,)], "")
    finally:
        signal.signal(signal.SIGINT, handler)
    assert [inspect.getgeneratorstate(results) for results in started] == [inspect.GEN_CLOSED]
    assert not recwarn


def test_a_bad_scheduler_address_is_named():
    with pytest.raises(UserError, match="No Dask scheduler"):
        Pool(scheduler="nonsense://127.0.0.1:1").map(pow, [(2, 3)], "")


@pytest.fixture(scope="module")
def cluster():
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, silence_logs=50
    ) as local:
        yield local


@pytest.mark.xdist_group("dask")
def test_a_job_whose_dask_worker_dies_runs_again(cluster, tmp_path):
    def die_once(number):
        if number == 2 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(1)
        return -number

    assert Pool(scheduler=cluster.scheduler_address).map(die_once, [(n,) for n in range(5)], "") == [
        0,
        -1,
        -2,
        -3,
        -4,
    ]
    assert (tmp_path / "died").exists()


def test_a_cluster_of_one_thread_gets_the_jobs_and_a_job_that_it_gives_up_ends_the_run():
    import dask
    from distributed import LocalCluster

    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with dask.config.set({"distributed.scheduler.allowed-failures": 0}), LocalCluster(n_workers=1, **options) as local:
        workers = Pool(scheduler=local.scheduler_address)
        assert workers.map(os.getpid, [()], "") != [os.getpid()]
        with pytest.raises(UserError, match="keeps losing them"):
            workers.map(os._exit, [(1,)], "")


@pytest.mark.xdist_group("dask")
def test_a_dask_worker_with_other_code_is_refused(cluster, monkeypatch):
    monkeypatch.setattr("netgain.run.cluster.code_digest", os.getpid)
    with pytest.raises(UserError, match="another version"):
        Pool(scheduler=cluster.scheduler_address).map(pow, [(2, 3)], "")


@pytest.mark.xdist_group("dask")
def test_a_study_on_a_dask_cluster_gives_the_same_files(cluster, finished):
    expected = finished.published()
    finished.netgain("clean")
    finished.configure(scheduler=cluster.scheduler_address).netgain("run")
    assert finished.published() == expected
