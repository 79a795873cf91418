"""Stage 06. Where does the network go wrong, why might that be, and which columns does it rely on?

Reads: the predictions and networks that stage 05 saved, and the training and validation rows. It never opens the test.
Writes: the error by subgroup, the worst examples, the evidence on each, and the permutation importance.
"""

from netgain.cli import run_script

if __name__ == "__main__":
    run_script(__file__)

import numpy as np

from netgain.console import say, say_table
from netgain.data.parts import load_part
from netgain.evaluation.examples import worst_examples
from netgain.evaluation.frozen import FrozenModels, stored_features
from netgain.evaluation.importance import Permutation, rank_agreement
from netgain.evaluation.predictions import ENSEMBLE, Evaluated
from netgain.evaluation.subgroups import Errors, rank_subgroups
from netgain.models.saved import model_folder
from netgain.models.training import load_networks
from netgain.report.figures import draw_figures
from netgain.report.text import number, percent
from netgain.results.analysis import AnalysisResult
from netgain.results.pipeline import PipelineResult
from netgain.study import Study
from netgain.task import METRICS


def main(study: Study) -> None:
    pipeline = study.load(PipelineResult)
    task, repeats = pipeline.task, study.config.analysis.repeats
    evaluated = Evaluated.load(study.folder("05") / "evaluated")

    # Importance needs new predictions, so it is measured on validation rows. The model is the seeds' average.
    models = FrozenModels(stored_features(study), {}, load_networks(model_folder(study)))
    permutation = Permutation(
        predict=lambda frame: models.predict(frame)[ENSEMBLE][0],
        width=models.width,
        threshold=evaluated.network.threshold,
        metric=pipeline.criterion.metric,
        task=task,
        validation=load_part(study.folder("00"), "validation"),
        costs=study.config.costs,
    )
    eda_order = [column.name for column in pipeline.columns]
    importance = permutation.importance(eda_order, repeats, np.random.default_rng(study.config.seed))

    # Errors need only the saved predictions. The best baseline's stand beside them: where both fail, suspect the data.
    errors = Errors(task, load_part(study.folder("00"), "train"), evaluated)
    columns = [one.column for one in importance]
    subgroups, patterns = rank_subgroups(errors, columns)

    result = AnalysisResult(
        error=errors.network.mean(),
        baseline_error=errors.baseline.mean(),
        target_spread=errors.target_spread,
        minimum_rows=errors.minimum_rows,
        subgroups=subgroups,
        patterns=patterns,
        examples=worst_examples(errors, columns),
        importance=importance,
        importance_rows=permutation.rows,
        repeats=repeats,
        rank_agreement=rank_agreement(importance),
    )
    show(result, pipeline)
    study.save(result)
    draw_figures(study, result)


def show(result: AnalysisResult, pipeline: PipelineResult) -> None:
    name, write = ("error rate", percent) if pipeline.task.is_classification else ("MAE", number)
    lines = [["all rows", "", write(result.error), write(result.baseline_error)]]
    for group in result.patterns:
        error = f"{write(group.error.mean)} ({write(group.error.low)} to {write(group.error.high)})"
        lines.append([f"{group.column}: {group.label}", f"{group.rows:,}", error, write(group.baseline_error)])
    say_table(["subgroup", "rows", f"{name} (95%)", "best baseline"], lines)
    if not result.subgroups:
        say(f"  No subgroup has the {result.minimum_rows} rows that it needs to be ranked.")
    say_table(
        ["shuffled column", f"{METRICS[pipeline.criterion.metric].label} worsens by", "rank in the EDA"],
        [[one.column, f"{number(one.mean)} ± {number(one.std)}", one.eda_rank] for one in result.importance[:5]],
    )
