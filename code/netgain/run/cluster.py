"""Running jobs on a Dask cluster, through joblib."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from netgain.base.errors import UserError
from netgain.run.fingerprint import code_digest


@contextmanager
def on_cluster(address: str) -> Iterator[None]:
    from concurrent.futures import CancelledError

    import joblib

    with _connect(address) as client:
        import dask
        from distributed import KilledWorker
        from distributed.comm import CommClosedError

        try:
            client.wait_for_workers(1, timeout=10)
            _require_our_code(client, address)
            large_jobs = {"distributed.admin.large-graph-warning-threshold": "1TB"}  # each carries its own arrays
            with dask.config.set(large_jobs), joblib.parallel_config(_dask_backend(client), n_jobs=-1):
                yield
        except (TimeoutError, CancelledError, CommClosedError, KilledWorker):
            raise UserError(
                f"The Dask cluster at {address} has no worker, keeps losing them, or has stopped. Check it, or remove "
                "`scheduler`, and run again: finished work is kept."
            ) from None


def _dask_backend(client: Any) -> Any:
    """joblib's own waits forever for a job that Dask gave up, and runs the jobs here if the cluster has one thread."""
    from joblib import ParallelBackendBase

    executor, threads = client.get_executor(pure=False), sum(client.nthreads().values())

    class Backend(ParallelBackendBase):
        supports_retrieve_callback = True

        def effective_n_jobs(self, n_jobs: int) -> int:
            return max(2, threads)

        def submit(self, func: Callable[[], Any], callback: Any = None) -> Any:
            future = executor.submit(func)
            future.add_done_callback(callback)
            return future

        def retrieve_result_callback(self, out: Any) -> Any:
            return out.result()

    return Backend()


def _require_our_code(client: Any, address: str) -> None:
    """Other code on a worker would give other results, and nothing would show it."""
    if any(digest != code_digest() for digest in client.run(code_digest, on_error="return").values()):
        raise UserError(
            f"A worker of the Dask cluster at {address} has no netgain, or another version than this one. "
            "Install the same code there, and restart the workers."
        )


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise UserError("The `scheduler` key needs Dask. Install it with: pip install 'dask[distributed]'") from None
    try:
        return Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise UserError(
            f"No Dask scheduler answers at {address} ({error}). Start one, or remove `scheduler`."
        ) from None
