"""A second Python process for the team's split function and transformer, in which they behave the same on every run.

The order of a `set` of strings follows a hash seed that Python draws as it starts, and that cannot be changed later.
So `list(set(columns))` is only repeatable in a process that was started with a fixed one.
"""

import io
import os
import pickle
import random
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from netgain.base.errors import UserError

T = TypeVar("T")

_one_at_a_time = threading.Lock()


def in_team_process(function: Callable[..., T], *arguments: Any) -> T:
    """Return `function(*arguments)`, computed there. What it prints is printed here, and what it raises is raised."""
    request = pickle.dumps((function, arguments, _import_path(), dict(os.environ)))
    with _one_at_a_time:
        process = _process(os.getpid())
        assert process.stdin is not None and process.stdout is not None
        try:
            process.stdin.write(request)
            process.stdin.flush()
            result, error, printed = pickle.load(process.stdout)
        except BaseException as interruption:  # such as Ctrl-C: a late answer must not pass for the next one
            _process.cache_clear()
            with suppress(OSError), process:
                process.kill()
            if isinstance(interruption, EOFError | OSError | pickle.UnpicklingError):
                raise UserError(
                    "The team's split function or transformer ended its process, most likely for want of memory. "
                    "Run that module alone to see why."
                ) from None
            raise
    print(printed, end="")
    if error is not None:
        raise error
    return result


@cache
def _process(owner: int) -> "subprocess.Popen[bytes]":
    """One for each process that asks, as a fork cannot share its parent's. It ends when its owner does."""
    environment = os.environ | {"PYTHONHASHSEED": "0", "PYTHONPATH": os.pathsep.join(_import_path())}
    command = [sys.executable, "-P", "-m", __name__]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment, cwd=Path(sys.executable).parent)


def _import_path() -> list[str]:
    return [str(Path(folder).absolute()) for folder in sys.path]


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the owner decides what Ctrl-C means
    # The pipes move out of the way, so that nothing which their code reads or prints can touch them.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    with suppress(EOFError, BrokenPipeError), answers:
        while True:
            function, arguments, sys.path, environment = pickle.load(requests)
            os.environ.clear()
            os.environ.update(environment | {"PYTHONHASHSEED": "0"})
            printed = io.TextIOWrapper(raw := io.BytesIO(), encoding="utf-8", newline="", write_through=True)
            result, error = None, None
            try:
                with redirect_stdout(printed):
                    result = function(*arguments)
            except Exception as raised:
                error = raised
            answers.write(pickle.dumps((result, error, raw.getvalue().decode(errors="replace"))))
            answers.flush()


def seed_everything() -> None:
    """For code that forgets its seed. `TeamCode` seeds NumPy's global generator; these are the others."""
    import numpy as np

    random.seed(0)
    # `default_rng()` takes its seed from this name, which otherwise asks the system for random bits.
    vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits
    if torch := sys.modules.get("torch"):
        torch.manual_seed(0)


if __name__ == "__main__":
    _serve()
