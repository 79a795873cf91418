"""Stage 01. How well do simple models do? The best of them is the bar that the network has to clear.

Reads: the encoded folds of stage 00.
Writes: every trial's score, each baseline's best settings, and the order in which they would be shipped.
"""

from netgain.cli import run_script

if __name__ == "__main__":
    run_script(__file__)

from dataclasses import replace

import numpy as np

from netgain.base.console import say, say_table
from netgain.base.errors import UserError
from netgain.base.task import METRICS, Task
from netgain.config.study import Study
from netgain.data.encoded import load_matrices, sample_training_rows
from netgain.data.features import PLAIN
from netgain.evaluation.metrics import all_scores
from netgain.models.baselines.families import FAMILIES
from netgain.models.seed_model import search_seeds
from netgain.report.figures import draw_figures
from netgain.report.sentences import model_label
from netgain.results.baselines import Baseline, BaselineSettings, BaselinesResult, BaselineTrial
from netgain.selection.baseline_choices import order_of_preference, search_baseline
from netgain.selection.search import Attempt, Search
from netgain.selection.trainers import baseline_trainer
from netgain.selection.validation import Validation

SEARCH_ROWS = 50_000  # the search trains on at most this many rows, and its winners on all of them


def main(study: Study) -> None:
    validation, trainer = Validation.of(study), baseline_trainer(study)
    task, rng = validation.task, np.random.default_rng(study.config.seed)
    (seed,) = search_seeds(study.config.seed, 1)

    # The baselines get what the network gets: every encoding, the same folds and the same kind of search.
    # Otherwise its lead might be theirs, and not its own.
    matrices = load_matrices(study.folder("00"))
    search = Search(trainer, validation, sample_training_rows(matrices, SEARCH_ROWS, rng), study.workers)
    tried = {name: search_baseline(search, name, trainer.family(name), seed) for name in baseline_names(study, task)}

    # The linear model on the plain encoding is kept too: stage 05 measures from it what the encoding alone gains.
    leaders = [attempts[0].settings for attempts in tried.values()]
    leaders.append(next(attempt.settings for attempt in tried["linear"] if attempt.settings.encoding == PLAIN))
    on_all_rows = search if search.matrices is matrices else replace(search, matrices=matrices)
    *winners, plain_linear = on_all_rows.attempt(leaders, [seed], "baselines on all rows")

    best = search.ranked(winners)[0]
    baselines = [
        Baseline(
            **dict(trial(winner)),
            metrics=all_scores(task, validation.y, scores, threshold=threshold, costs=validation.costs),
            threshold=threshold,
            behind_best=abs(trial(best).score - trial(winner).score),
            standard_error=0 if winner is best else validation.standard_error(best.validation_scores, scores, seed),
        )
        for winner in winners
        for scores, threshold in [(winner.validation_scores, validation.threshold(winner.validation_scores))]
    ]
    result = BaselinesResult(
        rows=len(search.matrices[PLAIN][0].y_train),
        trials=tuple(trial(attempt) for attempts in tried.values() for attempt in attempts),
        baselines=tuple(baselines),
        plain_linear=trial(plain_linear),
        best=best.settings.name,
        preference=order_of_preference(dict(zip(tried, winners, strict=True)), validation, seed),
    )
    show(result, METRICS[validation.metric].label)
    study.save(result)
    draw_figures(study, result)


def baseline_names(study: Study, task: Task) -> list[str]:
    """Simplest first, whatever their order in the config. The team's own come last."""
    config = study.config.baselines
    for name in config.extra:
        if task.kind not in FAMILIES[name].kinds:
            raise UserError(f"baselines.extra names {name}, which cannot learn a {task.kind} task. Remove it.")
    return [*(name for name in FAMILIES if name in ("dummy", "linear", "boosting", *config.extra)), *config.custom]


def trial(attempt: Attempt[BaselineSettings]) -> BaselineTrial:
    return BaselineTrial(settings=attempt.settings.changed(balance=attempt.balance), score=attempt.seed_scores[0])


def show(result: BaselinesResult, metric: str) -> None:
    rows = []
    for baseline in result.baselines:
        name, encoding = baseline.settings.name, baseline.settings.encoding
        rows.append([model_label(name, result), f"{baseline.score:.4g}", "" if name == "dummy" else encoding])
    say_table(["baseline", f"validation {metric}", "encoding"], rows)
    say(f"  The bar to clear, after {len(result.trials)} trials: {model_label(result.best, result)}.")
