"""Stage 03. How does the starting network train: does it converge, and where does it start to overfit?

Reads: the encoded training and validation rows of stage 00, the best baseline of 01 and the configuration of 02.
Writes: the training and validation loss of each epoch, and the score of the best epoch's weights.
The loop itself is `train_stack` in netgain/models/loop.py. The rate, batch and epochs that the config leaves open
come from netgain/models/defaults.py.
"""

from netgain.cli import run_script

if __name__ == "__main__":
    run_script(__file__)

from netgain.console import say
from netgain.data.features import load_encoded
from netgain.errors import UserError
from netgain.evaluation.threshold import validation_score
from netgain.models.training import search_seeds, train_networks
from netgain.report.figures import draw_figures
from netgain.results.baselines import BaselinesResult
from netgain.results.network import NetworkResult, TrainingResult
from netgain.results.pipeline import PipelineResult
from netgain.study import Study
from netgain.task import METRICS


def main(study: Study) -> None:
    config, pipeline, start = study.config, study.load(PipelineResult), study.load(NetworkResult)
    task, metric, settings = pipeline.task, pipeline.criterion.metric, start.settings
    data = load_encoded(study.folder("00"), settings.encoding)

    # After each epoch the loop measures both losses without dropout. It stops once the validation loss has not
    # fallen for `patience` epochs, and hands back the weights of the best epoch, not those of the last.
    (seed,) = search_seeds(config.seed, 1)
    (network,) = train_networks(
        [(settings, seed)],
        {settings.encoding: data},
        task,
        start.objective,
        workers=study.workers,
        device=config.device,
        description="training",
    )
    if network.diverged:
        raise UserError(
            f"The starting network diverged in epoch {network.curves.stop_epoch + 1}, at a learning rate of "
            f"{settings.learning_rate:g}. Lower `training.learning_rate`"
            + (", or scale every column in `features.transformer`." if pipeline.transformer else ".")
        )

    score = validation_score(metric, task, data.y_validation, network.validation_scores, config.costs)
    result = TrainingResult(settings=settings, curves=network.curves, score=score)
    show(result, METRICS[metric].label, study.load(BaselinesResult))
    study.save(result)
    draw_figures(study, result)


def show(result: TrainingResult, metric: str, baselines: BaselinesResult) -> None:
    settings, curves, bar = result.settings, result.curves, baselines.named(baselines.best)
    say(f"  {settings.optimizer}, learning rate {settings.learning_rate:g}, batches of {settings.batch_size}.")
    say(f"  Best epoch {curves.best_epoch}; stopped at {curves.stop_epoch} of {settings.epochs}.")
    if not curves.converged:
        say("  Validation loss was still falling: a higher `training.epochs` could help.")
    if curves.overfits_from is not None:
        say(f"  It overfits after epoch {curves.overfits_from}.")
    say(f"  Validation {metric} {result.score:.4g}, against {bar.score:.4g} for {bar.label}.")
