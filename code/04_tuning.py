"""Stage 04. Which regularizers help, and which configuration goes to the test?

The search, in three sentences:

1. The starting network trains with no regularizer, and with each one alone.
2. From the best of those, one setting at a time is moved to its neighbouring values, and whatever scores best on
   validation is kept; a value that wins at the edge of those tried is moved further, until the budget is spent.
3. The best few train again with new seeds, and the winner's epochs are doubled, at most twice, while its
   best epoch is among its last and doubling clearly helps.

Reads: network.py, train.py, the encoded folds of stage 00 and the starting network of stage 02.
Writes: the regularizers' comparison, the sorted search, the finalists and the chosen configuration.
"""

from netgain.cli import run_script

if __name__ == "__main__":
    run_script(__file__)

import numpy as np

from netgain.base.console import say, say_table
from netgain.base.errors import UserError
from netgain.base.task import METRICS
from netgain.config.study import Study
from netgain.data.encoded import load_matrices, sample_training_rows
from netgain.models.network.defaults import length, shortened
from netgain.models.seed_model import search_seeds
from netgain.report import wording
from netgain.report.figures import draw_figures
from netgain.results.network import NetworkResult, NetworkSettings
from netgain.results.tuning import Finalist, Regularizer, RegularizerResult, Trial, TuningResult
from netgain.selection.network_choices import edges, network_axes, noticeable_loss, regularized, within
from netgain.selection.search import Attempt, Search
from netgain.selection.trainers import network_trainer
from netgain.selection.validation import Validation

DOUBLINGS = 2


def main(study: Study) -> None:
    config, start, validation = study.config, study.load(NetworkResult), Validation.of(study)
    matrices = load_matrices(study.folder("00"))
    sample = sample_training_rows(matrices, config.search.rows, np.random.default_rng(config.seed))
    search = Search(network_trainer(study, start.objective), validation, sample, study.workers)
    seeds = search_seeds(config.seed, 2 * config.search.seeds)
    seeds, new_seeds = seeds[: config.search.seeds], seeds[config.search.seeds :]

    # 1. Each runs with more than one seed, which shows what chance alone does.
    short = shortened(start.settings, config)
    axes = network_axes(short, matrices, start.searchable, config.search)
    variants = regularized(short, axes)
    regularizers = search.attempt(list(variants.values()), seeds, "regularizers")

    # 2. The starting network and the one with no regularizer are always among the configurations.
    # The best regularizer also joins the starting network's own.
    best = search.ranked(regularizers)[0].settings
    joined = short.changed(**{name: value for name, value in best if value != variants["none"].value_of(name)})
    first = [within(axes, settings) for settings in (short, variants["none"], joined)]
    tried = search.explore(first, axes, config.search.configurations, seeds[0], spend_all=True)

    # 3. The top of that table owes part of its place to one seed.
    leaders = [
        attempt.settings.changed(**length(start.settings.epochs, config)) for attempt in tried if attempt.seed_scores
    ]
    finalists = search.ranked(search.attempt(leaders[: config.search.finalists], new_seeds, "finalists"))
    finalists = [attempt for attempt in finalists if attempt.seed_scores]
    if not finalists:
        raise UserError("Every configuration diverged. Lower `training.learning_rate` or `search.learning_rates`.")

    # Epochs that the config fixes stay. So do those of a sample, as the whole table gives each epoch more steps.
    winner, longer = finalists[0], []
    for _ in range(DOUBLINGS if config.training.epochs is None and sample is matrices else 0):
        if not finalist(winner).unfinished:
            break
        doubled = winner.settings.changed(**length(2 * winner.settings.epochs, config))
        (attempt,) = search.attempt([doubled], new_seeds, "more epochs")
        longer += [finalist(attempt)] if attempt.seed_scores else []
        if not search.is_clearly_better(attempt, winner):
            break
        winner = attempt

    compared = tuple(map(regularizer, variants, regularizers))
    result = TuningResult(
        rows=len(sample[short.encoding][0].y_train),
        regularizers=compared,
        noticeable_loss=noticeable_loss(compared),
        trials=tuple(map(trial, tried)),
        finalists=tuple(map(finalist, finalists)),
        longer=tuple(longer),
        on_edge=edges(winner.settings, [attempt.settings for attempt in tried]),
        network=winner.settings.changed(members=config.search.members, balance=winner.balance),
        objective=start.objective,
    )
    show(result, f"validation {METRICS[validation.metric].label}")
    study.save(result)
    draw_figures(study, result)


def regularizer(name: Regularizer, attempt: Attempt[NetworkSettings]) -> RegularizerResult:
    curves = tuple(run.curves.validation_loss for run in attempt.runs if attempt.seed_scores)
    return RegularizerResult(name=name, settings=attempt.settings, score=attempt.score, validation_curves=curves)


def trial(attempt: Attempt[NetworkSettings]) -> Trial:
    (run,) = attempt.runs
    return Trial(
        settings=attempt.settings,
        widths=run.architecture.widths,
        parameters=run.architecture.parameters,
        score=attempt.score,
        validation_loss=attempt.validation_loss,
        best_epoch=run.curves.best_epoch,
        stop_epoch=run.curves.stop_epoch,
    )


def finalist(attempt: Attempt[NetworkSettings]) -> Finalist:
    return Finalist(
        settings=attempt.settings,
        scores=attempt.seed_scores,
        mean=float(np.mean(attempt.seed_scores)),
        std=attempt.std,
        unfinished=not any(run.curves.converged for run in attempt.runs),
    )


def show(result: TuningResult, heading: str) -> None:
    say_table(
        ["regularizer", "validation loss", heading],
        [
            [
                wording.REGULARIZERS[one.name],
                *((f"{one.loss:.4g}", f"{one.score:.5g}") if one.losses else ("diverged", "")),
            ]
            for one in result.regularizers
        ],
    )
    diverged = sum(one.score is None for one in result.trials)
    say(f"  {len(result.trials)} configurations tried" + (f"; {diverged} diverged." if diverged else "."))
    lines = []
    for one in (*result.finalists, *result.longer):
        s, shape = one.settings, wording.shape(result.trials[wording.search_row(result, one.settings)].widths)
        regularization = ", ".join(wording.regularization(s)) or "none"
        lines.append(
            [s.encoding, shape, regularization, f"{s.learning_rate:g}", s.epochs, f"{one.mean:.5g} ± {one.std:.2g}"]
        )
    say_table(["finalist", "layers", "regularization", "rate", "epochs", heading], lines)
    say(f"  Chosen: the first finalist, for at most {result.network.epochs} epochs.")
    if result.on_edge:
        say(f"  It is at the edge of what the search could try in: {', '.join(result.on_edge).replace('_', ' ')}.")
