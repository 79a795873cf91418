"""The `netgain` command. Each command imports its work only when it is called, so that help and mistakes are quick."""

import io
import os
import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from netgain.base.console import NOTEBOOK, in_notebook, say
from netgain.base.errors import UserError
from netgain.base.failures import as_user_errors
from netgain.base.files import write_text
from netgain.run.workers import collect_garbage_rarely, use_one_thread

if TYPE_CHECKING:
    from netgain.config.study import Study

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
    folder: Annotated[
        Path, typer.Option(help="Where the study goes. In a course repository: docs/projects/TASK.")
    ] = Path(),
    overrides: Overrides = None,
) -> None:
    """Start a study for a table: a config.yaml, a network and its loop to edit, and notes to fill in."""
    from netgain.commands.init import init

    init(file, target, folder, overrides or ())


@app.command()
def inspect(file: TableFile, overrides: Overrides = None) -> None:
    """Show a table as netgain reads it."""
    from netgain.commands.inspect import inspect

    inspect(file, overrides or ())


@app.command()
def run(
    context: typer.Context,
    stage: Annotated[str | None, typer.Argument(help="Stop after this stage, 00 to 07.")] = None,
    draft: Annotated[bool, typer.Option("--draft", help="Let validation rows stand in for the test rows.")] = False,
    reopen: Annotated[str | None, typer.Option(metavar="WHY", help="Look at the test rows again.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Open the test rows without asking.")] = False,
    report_path_to: Annotated[Path | None, typer.Option(hidden=True)] = None,  # how Python learns what a run wrote
    config: ConfigPath = DEFAULT_CONFIG,
    overrides: Overrides = None,
) -> None:
    """Run the stages that are not up to date, and write the report."""
    from netgain.config.study import STAGE_NAMES

    last = stage and stage.partition("_")[0].zfill(2)
    if last is not None and last not in STAGE_NAMES:
        raise UserError(f"A stage is one of {', '.join(STAGE_NAMES)}, but got `{stage}`.")
    study = _study(config, overrides)
    from netgain.commands.hand_in import refresh
    from netgain.results.pipeline import PipelineResult
    from netgain.run import runner

    refresh(study)
    if draft:
        study = replace(study, draft=True, set_keys=())
    ended = runner.run(replace(study, reopen=(reopen or "").strip() or None, confirmed=yes, script=context.obj), last)
    if report_path_to:
        write_text(report_path_to, str(ended.report_folder(ended.load(PipelineResult).task)))
    if study.draft and not draft and ended.config == study.config:
        say("--set changed a deciding key, which always gives a draft. Put it into config.yaml for a final report.")


@app.command()
def drafts(
    numbers: Annotated[list[int] | None, typer.Argument(metavar="[A B]", help="Two drafts to compare.")] = None,
    config: ConfigPath = DEFAULT_CONFIG,
) -> None:
    """List the drafts that were tried, with what changed, or compare two."""
    study = _study(config, None)
    from netgain.commands.drafts import drafts

    drafts(study, numbers or ())


@app.command()
def predict(
    file: TableFile,
    out: Annotated[Path, typer.Option(help="The CSV file to write.")],
    model: Annotated[
        str | None, typer.Option(help="`ship` (the default; with --like, `network`), `network` or a baseline.")
    ] = None,
    like: Annotated[Path | None, typer.Option(help="A sample submission to take columns and order from.")] = None,
    interval: Annotated[
        float | None, typer.Option(help="For a numeric target: add `low` and `high` at this level, such as 0.9.")
    ] = None,
    config: Annotated[
        Path, typer.Option("--config", help="The study's config.yaml or its folder, or a file that `save` wrote.")
    ] = DEFAULT_CONFIG,
    overrides: Overrides = None,
) -> None:
    """Predict new rows with the model that the report recommends."""
    from netgain.commands.predict import predict

    predict(config, overrides or (), file, out, model, like, interval)


@app.command()
def save(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The file to write, such as model.netgain.")],
    config: ConfigPath = DEFAULT_CONFIG,
) -> None:
    """Write the trained models as one file that predicts without the study."""
    study = _study(config, None)
    from netgain.commands.save import save

    save(study, file)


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
    from netgain.run import runner

    runner.clean(_study(config, None))


def main(arguments: Sequence[str] | None = None, script: Path | None = None) -> NoReturn:
    use_one_thread()
    collect_garbage_rarely()
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows cannot take every character of a table
        sys.stdout.reconfigure(errors="backslashreplace")
    if in_notebook():
        os.environ[NOTEBOOK] = "1"
    os.environ["MPLBACKEND"] = "agg"  # figures go to files, and this Python may lack an inherited backend
    try:
        with as_user_errors():
            app(arguments, prog_name="netgain", obj=script)
    except SystemExit as end:
        if end.code == INTERRUPTED:
            say("\nnetgain: Stopped. Run again to go on: finished work is kept.", file=sys.stderr)
        raise
    except UserError as error:
        _fail(str(error))
    sys.exit(0)


def run_script(script: str) -> NoReturn:
    """`python code/04_mine.py` is `netgain run 04` with that very file: earlier stages first, then its `main`."""
    path = Path(script).resolve()
    if not re.match("0[0-7]", path.name):
        _fail(f"A stage's script starts with the stage's number, as 03_training.py does. Rename {path.name}.")
    main(["run", path.name[:2], *sys.argv[1:]], path)


def _fail(message: str) -> NoReturn:
    say(f"netgain: {message}", file=sys.stderr)
    sys.exit(2)
