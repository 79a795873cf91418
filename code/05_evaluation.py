"""Stage 05. Does the network beat the baselines on rows that decided nothing, and by more than chance?

Reads: the frozen decision of stage 04, the training and validation rows, and, through the ledger, the test rows.
Writes: the scores, gaps and verdict; predictions.csv; the saved model; and the evaluated rows, for stage 06.
"""

from netgain.cli import run_script

if __name__ == "__main__":
    run_script(__file__)

import numpy as np

from netgain.console import say, say_table
from netgain.data.parts import load_part
from netgain.evaluation import ledger
from netgain.evaluation.caveats import caveats, resampled_units
from netgain.evaluation.details import class_details, cost_curve, regression_details, rounded_curves
from netgain.evaluation.frozen import FrozenModels, final_baselines, final_networks, stored_features
from netgain.evaluation.metrics import require_defined
from netgain.evaluation.predictions import (
    ENSEMBLE,
    NETWORK,
    PLAIN_LINEAR,
    Evaluated,
    model_scores,
    with_thresholds,
    write_predictions,
)
from netgain.evaluation.threshold import choose_threshold
from netgain.evaluation.verdict import better_than_trivial, compare, model_to_ship, reaches, verdict_of
from netgain.models.saved import save_model
from netgain.report.figures import draw_figures
from netgain.report.text import number
from netgain.report.wording import model_labels, score_places, scored_rows
from netgain.results.baselines import BaselinesResult
from netgain.results.evaluation import EvaluationResult
from netgain.results.pipeline import PipelineResult
from netgain.results.tuning import TuningResult
from netgain.study import Study
from netgain.task import METRICS


def main(study: Study) -> None:
    pipeline, searched = study.load(PipelineResult), study.load(TuningResult).decision
    task, metric, costs = pipeline.task, pipeline.criterion.metric, study.config.costs
    rng = np.random.default_rng(study.config.seed)

    # Fresh seeds, because the search's winner won partly by the luck of its own.
    decision = ledger.frozen_decision(study, searched)
    networks = final_networks(study, task, decision)
    models = FrozenModels(stored_features(study), final_baselines(study, task, decision), networks)

    # The thresholds are the last choice, so they too come from the validation rows.
    validation = load_part(study.folder("00"), "validation")
    scores = models.predict(validation.features)
    thresholds = {name: [choose_threshold(task, validation.target, s, costs) for s in scores[name]] for name in scores}
    on_validation = with_thresholds(scores, thresholds)

    # Nothing is fitted or tuned after this line.
    test = ledger.open_test(study, decision)
    require_defined(metric, task, test.target, "the test rows")
    predictions = with_thresholds(models.predict(test.features), thresholds)

    comparison = compare(metric, task, test, predictions, costs, study.config.evaluation.resamples, rng)
    best, gaps = decision.best_baseline, comparison.gaps()
    verdict = verdict_of(gaps[best])
    required_gap = pipeline.criterion.required_gap(comparison.estimates[best].mean)
    beat_trivial = better_than_trivial(comparison, task, test, predictions, rng)

    classes = regression = None
    if task.is_classification:
        costs_on_validation = cost_curve(validation.target, on_validation[ENSEMBLE][0], costs)
        classes = class_details(task, test.target, predictions, costs_on_validation)
    else:
        regression = regression_details(test.target, predictions[ENSEMBLE][0].scores, rng)

    lead, diverged = comparison.lead(NETWORK, best), study.config.evaluation.seeds - len(networks)
    resampled = resampled_units(test, pipeline.split)
    result = EvaluationResult(
        draft=study.draft,
        decision=decision,
        search_disagrees=decision != searched,
        parameters=networks[0].parameters,
        diverged_seeds=diverged,
        curves=tuple(rounded_curves(network.curves) for network in networks),
        seed_scores=tuple(comparison.estimates[NETWORK].by_seed),
        validation=model_scores(task, validation.target, on_validation[NETWORK], costs).metrics[metric],
        models={name: model_scores(task, test.target, seeds, costs) for name, seeds in predictions.items()},
        network=comparison.score(NETWORK),
        gaps=gaps,
        encoding_gain=comparison.lead_interval("linear", PLAIN_LINEAR),
        resampled=resampled,
        units=lead.units,
        caveats=caveats(task, test, lead, resampled, diverged),
        verdict=verdict,
        required_gap=required_gap,
        criterion_met=reaches(gaps[best], required_gap),
        beat_trivial=beat_trivial,
        ship=model_to_ship(verdict, beat_trivial, decision.simplest_baseline),
        classes=classes,
        regression=regression,
    )
    ledger.record_result(study, result)  # first, so that no test number is seen that the ledger lacks

    write_predictions(task, test, predictions, study.folder("05") / "predictions.csv")
    Evaluated(test, predictions[ENSEMBLE][0], predictions[best][0]).save(study.folder("05") / "evaluated")
    shipped = {name: seeds[0] for name, seeds in thresholds.items() if name not in (NETWORK, PLAIN_LINEAR)}
    save_model(study, task=task, decision=decision, networks=networks, thresholds=shipped)
    show(result, metric, model_labels(study.load(BaselinesResult)))
    study.save(result)
    draw_figures(study, result)


def show(result: EvaluationResult, metric: str, labels: dict[str, str]) -> None:
    best = result.decision.best_baseline
    places = score_places(metric, result)
    columns = list(dict.fromkeys([metric, "accuracy" if result.classes else "rmse"]))
    lines = []
    for name in [*(settings.name for settings in result.decision.baselines), NETWORK, ENSEMBLE]:
        metrics, gap = result.models[name].metrics, result.gaps.get(name)
        std = f" ± {number(metrics[metric].std, places)}" if name == NETWORK else ""
        others = [number(metrics[column].mean) for column in columns[1:]]
        ends = [number(value, places, signed=True) for value in (gap.mean, gap.low, gap.high)] if gap else None
        lead = "{} ({} to {})".format(*ends) if ends else ""
        lines.append([labels[name], number(metrics[metric].mean, places) + std, *others, lead])
    header = [f"on {scored_rows(result.draft)} rows", *(METRICS[c].label for c in columns), "network's lead (95%)"]
    say_table(header, lines)
    outcome = {"network": "beats", "tie": "cannot be told from", "baseline": "loses to"}[result.verdict]
    say(f"  The network {outcome} the best baseline ({labels[best]}).")
    say(f"  The criterion is {'met' if result.criterion_met else 'not met'}. Ship: {labels[result.ship]}.")
    for caveat in result.caveats:
        say(f"  {caveat}")
