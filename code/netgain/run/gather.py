"""Putting the stages' results and the ledger's history together, as `results.json` holds them."""

from netgain.config.study import Study
from netgain.report.results import Results
from netgain.results.analysis import AnalysisResult
from netgain.results.baselines import BaselinesResult
from netgain.results.evaluation import EvaluationResult, Interval
from netgain.results.network import NetworkResult, TrainingResult
from netgain.results.pipeline import PipelineResult
from netgain.results.tuning import TuningResult
from netgain.run import ledger
from netgain.run.device import on_available_device
from netgain.run.drafts import drafts_in_report
from netgain.run.fingerprint import machine_signature
from netgain.run.own_code import unchanged_starters


def gather_results(study: Study) -> Results:
    pipeline, evaluation = study.load(PipelineResult), study.load(EvaluationResult)
    history = ledger.table_history(study, pipeline)
    look = None if study.draft else ledger.recorded_look(study, pipeline)
    metric = pipeline.criterion.metric
    baselines = [settings.name for settings in evaluation.decision.baselines]
    results = Results(
        task=pipeline.task.name,
        metric=metric,
        draft=study.draft,
        looks=len(history.looks),
        rows=pipeline.rows,
        test={name: evaluation.models[name].metrics[metric] for name in (*baselines, "network")},
        gaps={
            name: Interval(**evaluation.gaps[name].model_dump(include={"mean", "low", "high"})) for name in baselines
        },
        best_baseline=evaluation.decision.best_baseline,
        verdict=evaluation.verdict,
        conclusive=evaluation.conclusive,
        criterion_met=evaluation.criterion_met,
        ship=evaluation.ship,
        machine=machine_signature() + ("-cuda" if on_available_device(study).config.device == "cuda" else ""),
        costs=study.config.costs,
        resamples=study.config.evaluation.resamples,
        history=history,
        look=history.number_of(look) if look else None,
        unchanged_starters=unchanged_starters(study),
        drafts=drafts_in_report(study),
        pipeline=pipeline,
        baselines=study.load(BaselinesResult),
        network=study.load(NetworkResult),
        training=study.load(TrainingResult),
        tuning=study.load(TuningResult),
        evaluation=evaluation,
        analysis=study.load(AnalysisResult),
    )
    return results.model_copy(update={"checksum": results.content_digest()})
