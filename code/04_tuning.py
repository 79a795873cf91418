"""Stage 04. Which regularizers help, and which configuration goes to the test?

Reads: the encoded training and validation rows of stage 00, the baselines of 01 and the starting network of 02.
Writes: the regularizers' comparison, the sorted search, the finalists, the threshold and the frozen decision.
"""

from netgain.cli import run_script

if __name__ == "__main__":
    run_script(__file__)

import numpy as np

from netgain.console import say, say_table
from netgain.data.features import load_encoded, sample_training_rows
from netgain.evaluation.search import Search
from netgain.evaluation.search_space import Space, changed, contenders, edges
from netgain.evaluation.threshold import choose_threshold
from netgain.models.defaults import scaled_up, shortened
from netgain.models.training import search_seeds
from netgain.report.figures import draw_figures
from netgain.results.baselines import BaselinesResult
from netgain.results.network import NetworkResult, NetworkSettings
from netgain.results.pipeline import PipelineResult
from netgain.results.tuning import Decision, TuningResult
from netgain.study import Study
from netgain.task import METRICS


def main(study: Study) -> None:
    config, pipeline = study.config, study.load(PipelineResult)
    baselines, start = study.load(BaselinesResult), study.load(NetworkResult)
    task, metric, full = pipeline.task, pipeline.criterion.metric, start.settings

    data = {encoding.name: load_encoded(study.folder("00"), encoding.name) for encoding in pipeline.encodings}
    data = sample_training_rows(data, config.search.rows, np.random.default_rng(config.seed))
    search = Search(task, metric, config.costs, start.objective, data, study.workers, config.device)

    # Many short runs, all with one seed, so that they differ in their settings and little else.
    seed, *fresh_seeds = search_seeds(config.seed, 1 + config.search.seeds)
    space = Space.around(shortened(full, config), list(data), config.search)
    regularizers = search.compare_regularizers(space, seed)
    trials = search.explore(space.with_norms(search.winning_norms(regularizers)), config.search.configurations, seed)

    # The top of the table owes part of its place to that seed, so the best few train at full length on new ones.
    leaders = [trial.settings for trial in contenders(trials, metric)[: config.search.finalists]]
    length = {"epochs": full.epochs, "patience": full.patience, "averaging": full.averaging}
    judged = search.judge([changed(settings, **length) for settings in leaders], fresh_seeds)
    winner, networks = judged[0]

    # The winner may get more epochs, and become an average of a few networks, which cancels part of each one's error.
    decision = Decision(
        network=scaled_up(networks, config, pipeline.rows.train, averaging_pays=search.averaging_pays(networks)),
        objective=start.objective.model_copy(update={"balance": search.balance(networks)}),
        baselines=tuple(baseline.settings for baseline in baselines.baselines),
        plain_linear=baselines.plain_linear.settings,
        best_baseline=baselines.best,
        simplest_baseline=baselines.simplest,
    )

    chosen = data[winner.settings.encoding]
    result = TuningResult(
        rows=len(chosen.y_train),
        regularizers=tuple(regularizers),
        trials=tuple(trials),
        finalists=tuple(finalist for finalist, _ in judged),
        on_edge=edges(winner.settings, [trial.settings for trial in trials]),
        threshold=choose_threshold(task, chosen.y_validation, networks[0].validation_scores, config.costs),
        decision=decision,
    )
    show(result, f"validation {METRICS[metric].label}")
    study.save(result)
    draw_figures(study, result)


def show(result: TuningResult, heading: str) -> None:
    def shown(score: float | None) -> str:
        return "diverged" if score is None else f"{score:.5g}"

    def cells(s: NetworkSettings) -> list[object]:
        return [
            s.encoding,
            "-".join(map(str, s.hidden)),
            s.norm,
            f"{s.learning_rate:g}",
            f"{s.dropout:g}",
            f"{s.weight_decay:g}",
        ]

    say_table(
        ["regularizer", "best rate", heading],
        [[r.name, f"{r.best.settings.learning_rate:g}", shown(r.best.score)] for r in result.regularizers],
    )
    diverged = sum(trial.score is None for trial in result.trials)
    say(f"  {len(result.trials)} configurations tried" + (f"; {diverged} diverged." if diverged else "."))
    say_table(
        ["finalist", "layers", "norm", "rate", "dropout", "decay", heading],
        [[*cells(finalist.settings), f"{shown(finalist.mean)} ± {finalist.std:.2g}"] for finalist in result.finalists],
    )
    final = result.decision.network
    average = f", as an average of {final.members} such networks" if final.members > 1 else ""
    say(f"  Frozen: the first finalist, for at most {final.epochs} epochs{average}.")
    if result.on_edge:
        say(f"  It is at the edge of what was tried in: {', '.join(result.on_edge).replace('_', ' ')}.")
    if result.threshold is not None:
        say(f"  The threshold that costs least on validation: {result.threshold:.3g}.")
