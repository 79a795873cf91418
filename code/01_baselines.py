"""Stage 01. How well do simple models do? The best of them is the bar that the network has to clear.

Reads: the encoded training and validation rows of stage 00.
Writes: every trial's score, each baseline's best settings, and the fitted winners.
"""

from netgain.cli import run_script

if __name__ == "__main__":
    run_script(__file__)

import numpy as np

from netgain.console import say, say_table
from netgain.data.features import load_encoded
from netgain.data.parts import Part, load_part
from netgain.errors import UserError
from netgain.evaluation.baseline_search import Attempt, BaselineSearch, best_of
from netgain.evaluation.intervals import paired_standard_error
from netgain.evaluation.metrics import all_scores
from netgain.evaluation.threshold import choose_threshold
from netgain.models.baseline_files import save_baseline
from netgain.models.baselines import FAMILIES
from netgain.report.figures import draw_figures
from netgain.results.baselines import Baseline, BaselinesResult
from netgain.results.pipeline import PipelineResult
from netgain.study import Study
from netgain.task import METRICS, Task


def main(study: Study) -> None:
    pipeline = study.load(PipelineResult)
    task, metric = pipeline.task, pipeline.criterion.metric
    names = baseline_names(study, task)

    # The baselines get every encoding that the network gets, or its lead might be the encoding's and not its own.
    data = {encoding.name: load_encoded(study.folder("00"), encoding.name) for encoding in pipeline.encodings}
    search = BaselineSearch(names, task, data, metric, study.config.costs, study.config.seed, study.workers)
    search.try_objectives()
    search.try_encodings()
    search.try_options()

    # The linear model on the plain encoding is kept too: stage 05 measures from it what the encoding alone gains.
    finalists = [search.best(name) for name in names] + [search.best("linear", search.plain)]
    *winners, plain_linear = search.on_all_rows(finalists)
    for attempt in (*winners, plain_linear):
        save_baseline(attempt.model, study.folder("01"))

    best = best_of(winners, metric)
    validation = load_part(study.folder("00"), "validation")
    baselines = [describe(winner, best, study, task, metric, validation) for winner in winners]
    result = BaselinesResult(
        rows=search.rows,
        trials=tuple(search.trials),
        baselines=tuple(baselines),
        plain_linear=plain_linear.trial,
        best=best.settings.name,
        simplest=simplest_good_enough(baselines).settings.name,
    )

    say_table(
        ["baseline", f"validation {METRICS[metric].label}", "encoding"],
        [[b.label, f"{b.score:.4g}", "" if b.settings.name == "dummy" else b.settings.encoding] for b in baselines],
    )
    say(f"  The bar to clear, after {len(result.trials)} trials: {result.named(result.best).label}.")
    study.save(result)
    draw_figures(study, result)


def baseline_names(study: Study, task: Task) -> list[str]:
    """Simplest first, whatever their order in the config."""
    for name in study.config.baselines.extra:
        if task.kind not in FAMILIES[name].kinds:
            raise UserError(f"baselines.extra names {name}, which cannot learn a {task.kind} task. Remove it.")
    return [name for name in FAMILIES if name in ("dummy", "linear", "boosting", *study.config.baselines.extra)]


def describe(winner: Attempt, best: Attempt, study: Study, task: Task, metric: str, validation: Part) -> Baseline:
    y, scores, costs = validation.target, winner.validation_scores, study.config.costs
    threshold = choose_threshold(task, y, scores, costs)
    rng = np.random.default_rng(study.config.seed)
    standard_error = 0.0
    if winner is not best:
        standard_error = paired_standard_error(
            metric, task, y, best.validation_scores, scores, costs=costs, groups=validation.groups, rng=rng
        )
    return Baseline(
        settings=winner.settings,
        score=winner.score,
        label=FAMILIES[winner.settings.name].label(task),
        metrics=all_scores(task, y, scores, threshold=threshold, costs=costs),
        threshold=threshold,
        behind_best=abs(best.score - winner.score),
        standard_error=standard_error,
    )


def simplest_good_enough(baselines: list[Baseline]) -> Baseline:
    """The first non-trivial baseline within one standard error of the best: a smaller lead may well be luck."""
    learned = baselines[1:]
    leader = min(learned, key=lambda baseline: baseline.behind_best)  # the answer if the trivial one beats them all
    return next((b for b in learned if b.behind_best <= b.standard_error), leader)
