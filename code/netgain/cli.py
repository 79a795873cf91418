"""The `netgain` command. Each command imports its work only when it is called, so that help and mistakes are quick."""

import errno
import io
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from netgain.console import say
from netgain.errors import UserError
from netgain.files import PARTIAL
from netgain.workers import collect_garbage_rarely, use_one_thread

if TYPE_CHECKING:
    from netgain.study import Study

app = typer.Typer(
    help="Does a neural network beat simpler models on your table, and how far can its number be trusted?",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

INTERRUPTED = 130  # the exit status that typer gives Ctrl-C
DEFAULT_CONFIG = Path("config.yaml")
ConfigPath = Annotated[Path, typer.Option("--config", help="The study's config.yaml, or its folder.")]
Overrides = Annotated[list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Override a config key.")]
TableFile = Annotated[str, typer.Argument(metavar="FILE", help="A table: a path or a URL.")]


def _study(config: Path, overrides: list[str] | None) -> "Study":
    from netgain.config.loading import load_study

    return load_study(config, overrides or ())


@app.command()
def init(
    file: TableFile,
    target: Annotated[str, typer.Option(help="The column to predict.")],
    folder: Annotated[Path, typer.Option(help="Where the study goes.")] = Path(),
    overrides: Overrides = None,
) -> None:
    """Start a study for a table: a config.yaml, and notes to fill in."""
    from netgain.commands.init import init

    init(file, target, folder, overrides or ())


@app.command()
def inspect(file: TableFile, overrides: Overrides = None) -> None:
    """Show a table as netgain reads it."""
    from netgain.commands.inspect import inspect

    inspect(file, overrides or ())


@app.command()
def run(
    stage: Annotated[str | None, typer.Argument(help="Stop after this stage, 00 to 07.")] = None,
    draft: Annotated[bool, typer.Option("--draft", help="Let validation rows stand in for the test rows.")] = False,
    reopen: Annotated[str | None, typer.Option(metavar="WHY", help="Look at the test rows again.")] = None,
    config: ConfigPath = DEFAULT_CONFIG,
    overrides: Overrides = None,
) -> None:
    """Run the stages that are not up to date, and write the report."""
    from netgain.study import STAGE_NAMES

    last = stage and stage.partition("_")[0].zfill(2)
    if last is not None and last not in STAGE_NAMES:
        raise UserError(f"A stage is one of {', '.join(STAGE_NAMES)}, but got `{stage}`.")
    study = _study(config, overrides)
    from netgain import runner

    runner.run(replace(study, draft=draft or study.draft, reopen=(reopen or "").strip() or None), last)
    if study.draft and not draft:
        say("--set changed a deciding key, which always gives a draft. Put it into config.yaml for a final report.")


@app.command()
def predict(
    file: TableFile,
    out: Annotated[Path, typer.Option(help="The CSV file to write.")],
    model: Annotated[str | None, typer.Option(help="A baseline's name, in place of the network.")] = None,
    like: Annotated[Path | None, typer.Option(help="A sample submission to take columns and order from.")] = None,
    config: ConfigPath = DEFAULT_CONFIG,
    overrides: Overrides = None,
) -> None:
    """Predict new rows with the study's chosen network."""
    study = _study(config, overrides)
    from netgain.commands.predict import predict

    predict(study, file, out, model, like)


@app.command()
def verify(config: ConfigPath = DEFAULT_CONFIG, overrides: Overrides = None) -> None:
    """Check the committed report and figures against a fresh computation."""
    study = _study(config, overrides)
    from netgain.commands.verify import verify

    if not verify(study):
        raise typer.Exit(1)


@app.command()
def export(
    repo: Annotated[Path, typer.Argument(help="The course repository's root.")],
    config: ConfigPath = DEFAULT_CONFIG,
) -> None:
    """Write the hand-in folder into a course repository."""
    study = _study(config, None)
    from netgain.commands.export import export

    export(study, repo)


@app.command()
def compare(config: ConfigPath = DEFAULT_CONFIG, overrides: Overrides = None) -> None:
    """Cross-validate models and their settings over one or more tables."""
    from netgain.commands.compare import compare

    compare(config, overrides or ())


@app.command()
def clean(config: ConfigPath = DEFAULT_CONFIG) -> None:
    """Remove a study's artifacts. The report, ledger, notes and data stay."""
    from netgain import runner

    runner.clean(_study(config, None))


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    use_one_thread()
    collect_garbage_rarely()
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows cannot take every character of a table
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(arguments, prog_name="netgain")
    except SystemExit as end:
        if end.code == INTERRUPTED:
            say("\nnetgain: Stopped. Run again to go on: finished work is kept.", file=sys.stderr)
        raise
    except MemoryError:
        _fail("Out of memory. Close other programs or lower `workers`, and run again: finished work is kept.")
    except UserError as error:
        _fail(str(error))
    except OSError as error:
        where = f" {str(error.filename).replace(PARTIAL, '')}" if error.filename else " a file"
        fix = "Free some space" if error.errno in (errno.ENOSPC, errno.EDQUOT) else "Check the path and its permissions"
        _fail(f"Cannot use{where}: {error.strerror or error}. {fix}, and run again: finished work is kept.")
    sys.exit(0)


def run_script(script: str) -> NoReturn:
    """`python code/04_tuning.py` is `netgain run 04`: earlier stages first, then this script's `main`."""
    main(["run", Path(script).name[:2], *sys.argv[1:]])


def _fail(message: str) -> NoReturn:
    say(f"netgain: {message}", file=sys.stderr)
    sys.exit(2)
