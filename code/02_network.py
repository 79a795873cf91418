"""Stage 02. Which network do we start from, what does it minimize, and does it work at all?

Reads: network.py, train.py, and the encoded training rows of stage 00.
Writes: the starting configuration, what its module and loss were seen to be, and the outcome of two sanity checks.
"""

from netgain.cli import run_script

if __name__ == "__main__":
    run_script(__file__)

import operator

from netgain.base.console import say
from netgain.config.study import Study
from netgain.data.encoded import load_matrices
from netgain.data.features import PLAIN
from netgain.models.network.checks import MEMORIZED_SHARE, MEMORIZING_STEPS, first_losses, memorize, read_code
from netgain.models.network.defaults import searchable, starting_settings
from netgain.models.network.objective import choose_objective
from netgain.models.seed_model import search_seeds
from netgain.report.figures import draw_figures
from netgain.results.network import NetworkResult
from netgain.results.pipeline import PipelineResult
from netgain.selection.trainers import network_trainer

FIRST_LOSS_SLACK = 1  # by this much the untrained network's loss may exceed that of an output of zero


def main(study: Study) -> None:
    config, pipeline, matrices = study.config, study.load(PipelineResult), load_matrices(study.folder("00"))

    # The task fixes the output and, for classes, the loss. A number's loss follows the metric and the outliers.
    objective = choose_objective(pipeline.task, pipeline.criterion.metric, matrices[PLAIN][0].y_train, config.network)
    trainer = network_trainer(study, objective)

    # The starting network has the defaults in its own signature, unless the config gives others.
    options = read_code(trainer.code, study.workers)
    widths = {encoding.name: encoding.width for encoding in pipeline.encodings}
    can_bin_all = any(encoding.name == "piecewise" and encoding.keeps_every_column for encoding in pipeline.encodings)
    settings = starting_settings(config, pipeline.rows.train, widths, options, "piecewise" if can_bin_all else PLAIN)

    # An untrained network knows nothing, so its loss should be near that of an output of zero: a much larger one means
    # badly scaled inputs or weights. And a network that cannot learn a few rows by heart will not learn the table.
    (seed,) = search_seeds(config.seed, 1)
    jobs = [(check, trainer, settings, matrices[settings.encoding], seed) for check in (first_losses, memorize)]
    untrained, memorized = study.workers.map(operator.call, jobs, "sanity checks")

    result = NetworkResult(
        settings=settings if "Gate" in untrained.architecture.kinds else settings.changed(gate_penalty=0.0),
        searchable=searchable(options, untrained.architecture),
        objective=objective,
        architecture=untrained.architecture,
        loss=untrained.loss_name,
        class_weights=untrained.class_weights,
        first_loss=untrained.loss,
        trivial_loss=untrained.zero_loss,
        first_loss_ok=untrained.loss <= untrained.zero_loss + FIRST_LOSS_SLACK,
        memorized_rows=memorized.rows,
        memorized_steps=MEMORIZING_STEPS,
        memorized_loss=memorized.lowest_loss,
        memorized_ok=memorized.lowest_loss <= MEMORIZED_SHARE * memorized.zero_loss,
    )
    show(result, pipeline)
    study.save(result)
    draw_figures(study, result)


def show(result: NetworkResult, pipeline: PipelineResult) -> None:
    network = result.architecture
    shape = "-".join(map(str, (network.inputs, *network.widths, pipeline.task.n_outputs)))
    say(f"  {network.name} in {network.file}: {shape}, made of {', '.join(network.kinds)}.")
    target = " on log1p of the target" if result.objective.log_target else ""
    say(f"  {network.parameters:,} parameters for {pipeline.rows.train:,} training rows; {result.loss}{target}.")
    say(
        f"  First loss {result.first_loss:.4g}, against {result.trivial_loss:.4g} for an output of zero: "
        + ("passed." if result.first_loss_ok else "FAILED. Are all inputs scaled, and the first weights small?")
    )
    say(
        f"  Loss {result.memorized_loss:.2g} after memorizing {result.memorized_rows} rows: "
        + ("passed." if result.memorized_ok else "FAILED. Try another `training.learning_rate`, or a larger network.")
    )
