"""Stage 05. Does the network beat the baselines on rows that decided nothing, and by more than chance?

Reads: the choices of stages 01 and 04, the encoded folds, and, through the ledger, the test rows.
Writes: the scores, gaps, verdict and coverage; predictions.csv; the saved model; and the evaluated rows, for stage 06.
"""

from netgain.cli import run_script

if __name__ == "__main__":
    run_script(__file__)

import numpy as np

from netgain.base.console import say, say_table
from netgain.base.errors import UserError
from netgain.base.task import METRICS
from netgain.config.study import Study
from netgain.data.encoded import load_matrices, read_features
from netgain.data.folds import Folds
from netgain.evaluation.caveats import caveats, resampled_units
from netgain.evaluation.conformal import REPORTED_LEVEL, RESIDUALS, Residuals, rows_needed, save_residuals
from netgain.evaluation.details import class_details, cost_curve, regression_details, rounded_curves
from netgain.evaluation.metrics import require_defined
from netgain.evaluation.named_groups import save_left_out
from netgain.evaluation.predictions import (
    ENSEMBLE,
    NETWORK,
    PLAIN_LINEAR,
    Evaluated,
    ModelPredictions,
    model_scores,
    write_predictions,
)
from netgain.evaluation.verdict import better_than_trivial, compare, is_conclusive, model_to_ship, reaches, verdict_of
from netgain.models.seed_model import Settings, Trainer, final_seeds
from netgain.report.figures import draw_figures
from netgain.report.text import number
from netgain.report.wording import model_labels, score_places, scored_rows
from netgain.results.baselines import BaselinesResult
from netgain.results.evaluation import EvaluationResult
from netgain.results.pipeline import PipelineResult
from netgain.results.tuning import Decision, TuningResult
from netgain.run import ledger
from netgain.selection.trainers import Trained, baseline_trainer, network_trainer, train_with_seeds
from netgain.selection.validation import Validation
from netgain.serving.final_models import FinalModels
from netgain.serving.saved_model import model_folder, save_model, with_transformer


def main(study: Study) -> None:
    pipeline, folder = study.load(PipelineResult), study.folder("00")
    validation, folds, rng = Validation.of(study), Folds.load(folder), np.random.default_rng(study.config.seed)
    task, metric, costs = validation.task, validation.metric, validation.costs

    searched = Decision.of(study.load(BaselinesResult), study.load(TuningResult))
    decision = ledger.frozen_decision(study, searched)
    trained = train_final_models(study, decision)
    models = {name: [one.model for one in seeds] for name, seeds in trained.items()}
    final = FinalModels(with_transformer(study, read_features(folder), folds, folder), folds.n_averaged, models)

    # The thresholds and the prediction intervals are the last choices, and also come from out-of-fold predictions.
    on_validation = {
        name: ModelPredictions.on_validation([one.validation_scores for one in seeds], validation.threshold)
        for name, seeds in trained.items()
    }
    residuals = {
        name: Residuals.of(validation.y, model.average.scores)
        for name, model in on_validation.items()
        if not task.is_classification and name != PLAIN_LINEAR
    }

    # Nothing is fitted or tuned after this line. In a draft, the out-of-fold predictions stand in for the test.
    test, predictions = folds.out_of_fold, on_validation
    if not study.draft:
        test = ledger.open_test(study, decision)
        require_defined(metric, task, test.target, "the test rows")
        predictions = {name: on_validation[name].on_other_rows(s) for name, s in final.predict(test.features).items()}

    comparison = compare(metric, task, test, predictions, costs, study.config.evaluation.resamples, rng)
    best, gaps = decision.best_baseline, comparison.gaps()
    required_gap = pipeline.criterion.required_gap(comparison.estimates[best].mean)
    verdict, criterion_met = verdict_of(gaps[best]), reaches(gaps[best], required_gap)
    beat_trivial = better_than_trivial(comparison, task, test, predictions, rng)

    network, classes, regression, coverage = predictions[NETWORK], None, None, {}
    if task.is_classification:
        costs_on_validation = cost_curve(validation.y, on_validation[NETWORK].average, costs)
        classes = class_details(task, test.target, predictions, costs_on_validation)
    else:
        regression = regression_details(test.target, network.average.scores, rng)
        if len(validation.y) >= rows_needed(REPORTED_LEVEL):
            coverage = {
                name: r.coverage(test.target, predictions[name].average.scores) for name, r in residuals.items()
            }

    runs = [model.run for model in models[NETWORK] if model.run]
    lead, diverged = comparison.lead(NETWORK, best), study.config.evaluation.seeds - len(runs)
    resampled = resampled_units(test, pipeline.split)
    scores = {name: model_scores(task, test.target, model.seeds, costs) for name, model in predictions.items()}
    averages = {n: model_scores(task, test.target, [m.average], costs) for n, m in predictions.items() if m.seeds[1:]}
    result = EvaluationResult(
        draft=study.draft,
        decision=decision,
        search_disagrees=decision != searched,
        architecture=runs[0].architecture,
        optimization=runs[0].optimization,
        diverged_seeds=diverged,
        curves=tuple(rounded_curves(run.curves) for run in runs),
        seed_scores=tuple(comparison.estimates[NETWORK].by_seed[0]),
        validation=model_scores(task, validation.y, on_validation[NETWORK].seeds, costs).metrics[metric],
        models=scores | {ENSEMBLE: averages.pop(NETWORK)},
        averages=averages,
        least_recall=validation.least_recall,
        network=comparison.score(NETWORK),
        gaps=gaps,
        encoding_gain=comparison.lead_interval("linear", PLAIN_LINEAR),
        resampled=resampled,
        units=lead.units,
        caveats=caveats(task, test, lead, resampled, diverged),
        verdict=verdict,
        conclusive=is_conclusive(gaps[best], required_gap),
        required_gap=required_gap,
        criterion_met=criterion_met,
        beat_trivial=beat_trivial,
        ship=model_to_ship(verdict, criterion_met, beat_trivial, decision.preference),
        classes=classes,
        regression=regression,
        coverage=coverage,
    )
    ledger.record_result(study, result)  # first, so that no test number is seen that the ledger lacks

    write_predictions(task, test, predictions, study.folder("05") / "predictions.csv")
    evaluated = study.folder("05") / "evaluated"
    Evaluated(test, network.average, predictions[result.beside_network].average).save(evaluated)
    save_left_out(study.root, study.config, pipeline.identity, test, evaluated)
    if residuals:
        save_residuals(residuals, model_folder(study) / RESIDUALS)
    save_model(study, final, result)
    show(result, metric, model_labels(study.load(BaselinesResult)))
    study.save(result)
    draw_figures(study, result)


def train_final_models(study: Study, decision: Decision) -> dict[str, list[Trained]]:
    """Every model gets the same fresh seeds, because each search's winner won partly by the luck of its own."""
    baselines, seeds = baseline_trainer(study), final_seeds(study.config.seed, study.config.evaluation.seeds)
    chosen: dict[str, tuple[Trainer, Settings]] = {one.name: (baselines, one) for one in decision.baselines}
    chosen[PLAIN_LINEAR] = baselines, decision.plain_linear
    chosen[NETWORK] = network_trainer(study, decision.objective), decision.network
    trained = train_with_seeds(chosen, load_matrices(study.folder("00")), seeds, study.workers)
    if len(trained[NETWORK]) < 2:  # the seeds' spread would be unknown
        raise UserError(
            f"The chosen network diverged with {len(seeds) - len(trained[NETWORK])} of its {len(seeds)} final seeds, "
            f"at learning rate {decision.network.learning_rate:g}, and at least two must finish. The test rows "
            "were not opened. Lower `search.learning_rates`."
        )
    return trained


def show(result: EvaluationResult, metric: str, labels: dict[str, str]) -> None:
    best = result.decision.best_baseline
    places = score_places(metric, result)
    columns = list(dict.fromkeys([metric, "accuracy" if result.classes else "rmse"]))
    lines = []
    for name in [*(settings.name for settings in result.decision.baselines), NETWORK]:
        metrics, gap = result.models[name].metrics, result.gaps.get(name)
        std = f" ± {number(metrics[metric].std, places)}" if name in (NETWORK, *result.averages) else ""
        others = [number(metrics[column].mean) for column in columns[1:]]
        ends = [number(value, places, signed=True) for value in (gap.mean, gap.low, gap.high)] if gap else None
        lead = "{} ({} to {})".format(*ends) if ends else ""
        lines.append([labels[name], number(metrics[metric].mean, places) + std, *others, lead])
    header = [f"on {scored_rows(result.draft)} rows", *(METRICS[c].label for c in columns), "network's lead (95%)"]
    say_table(header, lines)
    outcome = {"network": "beats", "tie": "cannot be told from", "baseline": "loses to"}[result.verdict]
    open_question = "" if result.conclusive else " That is inconclusive: it may also lead by the margin."
    say(f"  The network {outcome} the best baseline ({labels[best]}).{open_question}")
    ship = "nothing" if result.ship == "dummy" else labels[result.ship]
    say(f"  The criterion is {'met' if result.criterion_met else 'not met'}. Ship: {ship}.")
    for caveat in result.caveats:
        say(f"  {caveat}")
