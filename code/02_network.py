"""Stage 02. Which network do we start from, what does it minimize, and does it work at all?

Reads: the encoded training rows of stage 00.
Writes: the starting configuration, the objective, and the outcome of two sanity checks.
The network itself is in netgain/models/network.py.
"""

from netgain.cli import run_script

if __name__ == "__main__":
    run_script(__file__)

from netgain.console import say
from netgain.data.features import load_encoded
from netgain.models.architecture import count_parameters, initialization
from netgain.models.defaults import starting_settings
from netgain.models.objective import Head, choose_objective
from netgain.models.sanity import FIRST_LOSS_TOLERANCE, MEMORIZED_SHARE, MEMORIZING_STEPS, run_checks
from netgain.models.training import search_seeds
from netgain.report.figures import draw_figures
from netgain.results.network import NetworkResult
from netgain.results.pipeline import PipelineResult
from netgain.study import Study


def main(study: Study) -> None:
    config, pipeline = study.config, study.load(PipelineResult)
    task = pipeline.task

    widths = {encoding.name: encoding.width for encoding in pipeline.encodings}
    settings = starting_settings(config, pipeline.rows.train, widths)
    data = load_encoded(study.folder("00"), settings.encoding)
    inputs = data.x_train.shape[1]

    # The task fixes the output and, for classes, the loss. A number's loss follows the metric and the outliers.
    objective = choose_objective(task, pipeline.criterion.metric, data.y_train, config.network)
    head = Head.fit(task, objective, data.y_train)

    # An untrained network knows nothing, so its loss should be the trivial model's: a larger one means badly scaled
    # inputs or weights. And a network that cannot learn a few rows by heart will not learn the table.
    (seed,) = search_seeds(config.seed, 1)
    first, memorized = run_checks(settings, seed, data, head, config.device, study.workers)

    result = NetworkResult(
        settings=settings,
        objective=objective,
        inputs=inputs,
        parameters=count_parameters(settings, inputs, task.n_outputs),
        initialization=initialization(settings),
        first_loss=first.loss,
        trivial_loss=first.trivial_loss,
        first_loss_ok=abs(first.loss - first.trivial_loss) <= FIRST_LOSS_TOLERANCE * first.trivial_loss,
        memorized_rows=memorized.rows,
        memorized_steps=MEMORIZING_STEPS,
        memorized_loss=memorized.loss,
        memorized_ok=memorized.loss <= MEMORIZED_SHARE * memorized.trivial_loss,
    )
    show(result, task.n_outputs, pipeline.rows.train)
    study.save(result)
    draw_figures(study, result)


def show(result: NetworkResult, outputs: int, rows: int) -> None:
    shape = "-".join(map(str, (result.inputs, *result.settings.hidden, outputs)))
    target = " on log1p of the target" if result.objective.log_target else ""
    say(
        f"  {shape}: {result.parameters:,} parameters for {rows:,} training rows; loss {result.objective.loss}{target}."
    )
    say(
        f"  First loss {result.first_loss:.4g}, the trivial model's {result.trivial_loss:.4g}: "
        + ("passed." if result.first_loss_ok else "FAILED. Are all inputs scaled?")
    )
    say(
        f"  Loss {result.memorized_loss:.2g} after memorizing {result.memorized_rows} rows: "
        + ("passed." if result.memorized_ok else "FAILED. Try another `training.learning_rate` or `network.hidden`.")
    )
