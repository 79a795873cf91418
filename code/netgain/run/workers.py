"""Running independent jobs side by side: one single-threaded process a core, or a Dask cluster.

A job's arithmetic never uses more than one thread, so its result does not depend on where it ran or beside what.
"""

import atexit
import gc
import itertools
import os
import pickle
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from netgain.base.console import progress
from netgain.base.errors import UserError
from netgain.base.files import write_bytes

T = TypeVar("T")

THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
# Linux's allocator would hand a step's tensors back to the system, and pay to get them again for the next step.
KEEP_FREED_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**26)}


def use_one_thread() -> None:
    """Takes effect for the libraries that are imported after it."""
    os.environ.update(dict.fromkeys(THREAD_VARIABLES, "1"))


def collect_garbage_rarely() -> None:
    """Importing PyTorch and scikit-learn makes many lasting objects. Scanning them slows start and end."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


@dataclass(frozen=True)
class Pool:
    count: int | None = None  # all cores if None
    scheduler: str | None = None
    resume_folder: Path | None = None  # keeps finished jobs; whoever gives it empties it when the inputs change
    _calls: Iterator[int] = field(default_factory=itertools.count, repr=False, compare=False)

    def map(self, function: Callable[..., T], jobs: Sequence[tuple[Any, ...]], description: str) -> list[T]:
        """Return `[function(*job) for job in jobs]`. Jobs start in order, so put the longest first."""
        import joblib

        from netgain.run.cluster import on_cluster

        call = next(self._calls)
        results: dict[int, T] = {}
        for index in range(len(jobs)):
            if (path := self._resume_path(call, index)) and path.exists():
                results[index] = _load_finished(path)
        results = {index: result for index, result in results.items() if result is not None}
        waiting = [
            joblib.delayed(_run_job)(index, function, job) for index, job in enumerate(jobs) if index not in results
        ]
        with on_cluster(self.scheduler) if self.scheduler else _processes(self.count), _started(waiting) as finished:
            for index, result in progress(finished, total=len(waiting), description=description):
                results[index] = result
                if path := self._resume_path(call, index):
                    write_bytes(path, pickle.dumps(result))
        return [results[index] for index in range(len(jobs))]

    @property
    def has_spare_worker(self) -> bool:
        import joblib

        return self.scheduler is None and (self.count or joblib.cpu_count()) > 1

    @contextmanager
    def in_background(self, function: Callable[..., T], *job: Any) -> Iterator[Callable[[], T]]:
        """Start one job, and yield a function that waits for its result. Meanwhile `map` has the other workers."""
        import joblib

        with _processes(self.count), _started([joblib.delayed(_run_job)(0, function, job)]) as running:
            yield lambda: dict(running)[0]

    def _resume_path(self, call: int, index: int) -> Path | None:
        return self.resume_folder and self.resume_folder / f"{call}-{index}.pickle"


@contextmanager
def _processes(count: int | None) -> Iterator[None]:
    from concurrent.futures import BrokenExecutor

    import joblib

    count = min(count or joblib.cpu_count(), joblib.cpu_count() * 4)
    os.environ.update({**KEEP_FREED_MEMORY, **os.environ})  # read by each worker as it starts
    try:
        with joblib.parallel_config(
            "loky", n_jobs=count, inner_max_num_threads=1, initializer=_follow_parent, initargs=(os.getpid(),)
        ):
            yield
    except BrokenExecutor:
        raise UserError(
            "A worker process was killed, most likely for want of memory. Run again with fewer, as in "
            "`--set workers=1`: finished work is kept."
        ) from None


@contextmanager
def _started(jobs: Sequence[Any]) -> Iterator[Any]:
    """Yields the results as they finish. Leaving early stops the jobs that remain."""
    import joblib

    results = None
    try:
        with _ctrl_c_held_back():
            results = joblib.Parallel(return_as="generator_unordered", batch_size=1)(jobs)
        yield results
    finally:
        if results is not None:
            with warnings.catch_warnings(action="ignore"):  # that jobs were stopped, which is what we want
                results.close()


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """Until the block ends, so that no worker is left half started. Those that start in it are deaf to Ctrl-C."""
    from multiprocessing import resource_tracker

    pressed: list[int] = []
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():  # the only one that Ctrl-C interrupts
            stack.callback(lambda: signal.raise_signal(signal.SIGINT) if pressed else None)
            handler = signal.signal(signal.SIGINT, lambda number, _: pressed.append(number))
            stack.callback(signal.signal, signal.SIGINT, handler)
        if os.name == "posix":  # a new process inherits the mask, but not the handler
            resource_tracker.ensure_running()  # its own start would lift the mask
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        yield


def _run_job(index: int, function: Callable[..., T], job: tuple[Any, ...]) -> tuple[int, T]:
    from threadpoolctl import threadpool_limits

    if "torch" in sys.modules:
        sys.modules["torch"].set_num_threads(1)
    with threadpool_limits(1):
        return index, function(*job)


def _load_finished(path: Path) -> Any:
    """None if the file was cut short, so that the job runs again."""
    try:
        return pickle.loads(path.read_bytes())
    except (pickle.UnpicklingError, EOFError):
        return None


def _follow_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed and can tell nobody."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_garbage_rarely()
    # joblib would take the import of PyTorch for a memory leak, and replace the worker, which then imports it again.
    vars(sys.modules["joblib.externals.loky.process_executor"])["_MAX_MEMORY_LEAK_SIZE"] = float("inf")

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()
