"""Stage 06. Where do the network and the model to ship go wrong, why might that be, and what do they rely on?

Reads: the predictions and models that stage 05 saved, and the rows outside the test. It never opens the test.
Writes: the error by subgroup and named group, the worst examples, the evidence on each, and the permutation importance.
"""

from netgain.cli import run_script

if __name__ == "__main__":
    run_script(__file__)

from collections.abc import Sequence
from functools import partial

import numpy as np

from netgain.base.console import say, say_table
from netgain.base.phrases import listed
from netgain.base.task import METRICS
from netgain.config.study import Study
from netgain.data.columns import match_column
from netgain.data.folds import Folds
from netgain.evaluation.eda_ranking import compare_with_eda, find_ranked
from netgain.evaluation.engineered import engineered_by_fold, engineered_importance
from netgain.evaluation.errors import Errors
from netgain.evaluation.examples import worst_examples
from netgain.evaluation.importance import Permutation, rank_agreement
from netgain.evaluation.metrics import confusion_matrix
from netgain.evaluation.named_groups import disparities, group_columns, group_errors
from netgain.evaluation.predictions import NETWORK, TRIVIAL, Evaluated
from netgain.evaluation.subgroups import rank_subgroups, target_ranges, worst_relative
from netgain.report.cells import condition_text
from netgain.report.figures import draw_figures
from netgain.report.notes import is_same_name
from netgain.report.sentences import model_label
from netgain.report.text import number, percent
from netgain.results.analysis import AnalysisResult, EngineeredImportance, ModelErrors
from netgain.results.evaluation import EvaluationResult
from netgain.results.pipeline import PipelineResult
from netgain.serving.final_models import FinalModels
from netgain.serving.saved_model import SavedModel, model_folder, read_card

SHIPPED_SUBGROUPS = 10


def main(study: Study) -> None:
    pipeline, evaluation = study.load(PipelineResult), study.load(EvaluationResult)
    folds, saved = Folds.load(study.folder("00")), SavedModel(study, read_card(model_folder(study)))
    task, train, repeats = pipeline.task, folds.training(0), study.config.analysis.repeats
    folder = study.folder("05") / "evaluated"
    evaluated = Evaluated.load(folder)
    identity, settings, seed = pipeline.identity, study.config.analysis, study.config.seed
    group_names = applicable(study, pipeline, "groups", settings.groups, identity.columns)
    named = group_columns(group_names, study.config, identity, evaluated.rows, folder)

    # The team's ranking may name the table's columns, and the features that their transformer adds.
    features = saved.open(NETWORK).features
    added = engineered_by_fold(features, folds.out_of_fold.features)
    known = list(dict.fromkeys([*identity.columns, *(name for fold in added for name in fold)]))
    ranked = find_ranked(applicable(study, pipeline, "eda_ranking", settings.eda_ranking, known), known, task.target)

    def permutation(name: str, models: FinalModels) -> Permutation:
        """Importance needs new predictions, so it is measured on validation rows, each in its own fold."""
        return Permutation(
            predict=partial(models.predict_out_of_fold, name=name),
            width=models.width,
            threshold=saved.card.thresholds[name],
            metric=pipeline.criterion.metric,
            task=task,
            validation=folds.out_of_fold,
            folds=np.sort(folds.numbers[folds.numbers >= 0]),
            costs=study.config.costs,
            n_columns=len(pipeline.columns),
        )

    def analyse(name: str, errors: Errors) -> ModelErrors:
        by_strength, rng = [column.name for column in pipeline.columns], np.random.default_rng(seed)
        importance = permutation(name, saved.open(name)).importance(by_strength, repeats, rng, always=ranked)
        columns, y = [one.column for one in importance], evaluated.rows.target
        subgroups, patterns = rank_subgroups(errors, columns)
        groups = {column: group_errors(errors, named[column]) for column in named.columns}
        return ModelErrors(
            error=errors.model.mean(),
            baseline_error=errors.rival.mean(),
            subgroups=subgroups if name == NETWORK else subgroups[:SHIPPED_SUBGROUPS],
            patterns=patterns,
            examples=worst_examples(errors, columns),
            importance=importance,
            confusion=confusion_matrix(task, y, errors.predicted).tolist() if task.is_classification else (),
            groups=groups,
            disparities=tuple(disparities(groups, task.classes[1] if task.kind == "binary" else None)),
            relative_error=errors.relative(),
            target_ranges=target_ranges(subgroups),
            worst_relative=worst_relative(subgroups),
        )

    # Errors need only the saved predictions. A baseline's stand beside them: where both fail, suspect the data.
    errors = Errors(task, train, evaluated)
    network, shipped = analyse(NETWORK, errors), None
    if evaluation.ship not in (NETWORK, TRIVIAL):  # people will live with the errors of the model that is shipped
        shipped = analyse(
            evaluation.ship, Errors(task, train, Evaluated(evaluated.rows, evaluated.rival, evaluated.model))
        )

    # An engineered feature is shuffled after the transformer has made it.
    importance, models = network.importance, saved.open(NETWORK)
    engineered: tuple[EngineeredImportance, ...] = ()
    if any(added):
        after, rng = permutation(NETWORK, models.after_transformer()), np.random.default_rng(seed)
        engineered = engineered_importance(
            after, features, added, first=ranked, columns=importance, repeats=repeats, rng=rng
        )

    result = AnalysisResult(
        **dict(network),
        beside=evaluation.beside_network,
        shipped=shipped,
        target_spread=errors.target_spread,
        minimum_rows=errors.minimum_rows,
        importance_rows=permutation(NETWORK, models).rows,
        repeats=repeats,
        strength_agreement=rank_agreement([one.mean for one in importance], [one.strength_rank for one in importance]),
        engineered=engineered,
        eda=compare_with_eda(ranked, importance, engineered),
    )
    show(result, pipeline, model_label(result.beside, pipeline.task))
    study.save(result)
    draw_figures(study, result)


def applicable(
    study: Study, pipeline: PipelineResult, key: str, names: Sequence[str], known: Sequence[str]
) -> list[str]:
    """A config that was written for another table, as `report.table` tells, may name columns that this one lacks."""
    table = pipeline.identity.name
    if is_same_name(study.config.report.table, table):
        return list(names)
    if absent := [name for name in names if not match_column(known, name)]:
        say(f"  analysis.{key}: {table} has no {listed(absent)}, so that is left out.")
    return [name for name in names if name not in absent]


def show(result: AnalysisResult, pipeline: PipelineResult, beside: str) -> None:
    name, write = ("error rate", percent) if pipeline.task.is_classification else ("MAE", number)
    lines = [["all rows", "", write(result.error), write(result.baseline_error)]]
    for group in result.patterns:
        error = f"{write(group.error.mean)} ({write(group.error.low)} to {write(group.error.high)})"
        is_class = group.of_target and pipeline.task.is_classification  # there, thresholds decide who errs less
        lines.append(
            [
                f"{group.column}: {condition_text(group.condition)}",
                f"{group.rows:,}",
                error,
                "" if is_class else write(group.baseline_error),
            ]
        )
    say_table(["subgroup", "rows", f"network's {name} (95%)", beside], lines)
    if not result.subgroups:
        say(f"  No subgroup has the {result.minimum_rows} rows that it needs to be ranked.")
    say_table(
        ["shuffled column", f"{METRICS[pipeline.criterion.metric].label} worsens by", "rank by strength"],
        [[one.column, f"{number(one.mean)} ± {number(one.std)}", one.strength_rank] for one in result.importance[:5]],
    )
    for feature in result.engineered[:5]:
        say(f"  Shuffling the engineered {feature.name}: {number(feature.mean)} ± {number(feature.std)}.")
