"""Stage 03. How does the starting network train: does it converge, and where does it start to overfit?

Reads: network.py, train.py, the encoded folds of stage 00 and the configuration of stage 02.
Writes: the training and validation loss of each epoch, and the score of the best epoch's weights.
"""

from netgain.cli import run_script

if __name__ == "__main__":
    run_script(__file__)

from netgain.base.console import say
from netgain.base.errors import UserError
from netgain.base.task import METRICS
from netgain.config.study import Study
from netgain.data.encoded import load_matrices
from netgain.models.seed_model import search_seeds
from netgain.report.figures import draw_figures
from netgain.report.sentences import model_label
from netgain.results.baselines import BaselinesResult
from netgain.results.network import NetworkResult, TrainingResult
from netgain.selection.search import Search
from netgain.selection.trainers import network_trainer
from netgain.selection.validation import Validation


def main(study: Study) -> None:
    start, validation = study.load(NetworkResult), Validation.of(study)
    search = Search(
        network_trainer(study, start.objective), validation, load_matrices(study.folder("00")), study.workers
    )

    # For each fold, this comes down to three calls into the team's own two files:
    #
    #     model = Network(inputs, outputs, hidden, activation, dropout, norm)              network.py
    #     loss_fn = make_loss(name, class_weights)                                         train.py
    #     losses = train(model, loss_fn, x_train, y_train, x_validation, y_validation)     train.py
    #
    # A small table has several folds. Their networks then go through that loop together, each on its own rows and with
    # its own gradients, and the losses are their means.
    (attempt,) = search.attempt([start.settings], search_seeds(study.config.seed, 1), "training")
    (run,) = attempt.runs
    if attempt.score is None:
        raise UserError(
            f"The starting network diverged in epoch {run.curves.stop_epoch + 1}, at a learning rate of "
            f"{start.settings.learning_rate:g}. Lower `training.learning_rate`"
            + (", or scale every column in `features.transformer`." if study.config.features.transformer else ".")
        )

    result = TrainingResult(
        settings=start.settings, optimization=run.optimization, curves=run.curves, score=attempt.score
    )
    show(result, METRICS[validation.metric].label, study)
    study.save(result)
    draw_figures(study, result)


def show(result: TrainingResult, metric: str, study: Study) -> None:
    seen, curves = result.optimization, result.curves
    say(f"  {seen.optimizer}, learning rate up to {seen.highest_rate:.2g}, {seen.updates:,} updates an epoch.")
    say(f"  Best epoch {curves.best_epoch}; stopped at {curves.stop_epoch} of {result.settings.epochs}.")
    if not curves.converged:
        say("  The best epoch is among the last, so more epochs could help.")
    if curves.overfits_from is not None:
        say(f"  It overfits after epoch {curves.overfits_from}.")
    against = ""
    if (study.folder("01") / "result.json").exists():
        baselines = study.load(BaselinesResult)
        against = f", against {baselines.named(baselines.best).score:.4g} for {model_label(baselines.best, baselines)}"
    say(f"  Validation {metric} {result.score:.4g}{against}.")
