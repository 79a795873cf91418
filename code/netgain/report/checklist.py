"""The assignment's rubric, checked against the study."""

from dataclasses import dataclass

from netgain.console import say
from netgain.report.document import report_config, study_notes
from netgain.report.notes import HEADINGS
from netgain.report.prose import Facts
from netgain.report.results import Results
from netgain.study import Study

LEAST_CONFIGURATIONS = 8
LEAST_REGULARIZERS = 2
LEAST_SEEDS = 3


@dataclass(frozen=True)
class Item:
    step: str
    requirement: str
    is_met: bool
    remedy: str


def checklist(results: Results, study: Study) -> list[Item]:
    pipeline, network, tuning, analysis = results.pipeline, results.network, results.tuning, results.analysis
    about, notes = report_config(results, study), study_notes(results, study).sections
    notes_file = study.relative(study.notes_path)
    trained = [trial for trial in tuning.trials if trial.score is not None]
    compared = [result for result in tuning.regularizers[1:] if result.best.score is not None]
    unwritten = [key for key in "01234567" if key not in notes]
    trivial = results.baselines.named("dummy").score
    items = [
        ("0", "the EDA's own pipeline is reused", pipeline.transformer is not None,
         "if your EDA has one, name it in features.transformer, and its split in split.function"),
        ("0", "the criterion was set before training", not Facts(results).replaced_criteria,
         "it was changed afterwards, which the report discloses; say why in the notes"),
        ("0", "the margin is the team's own", not pipeline.criterion.is_default,
         "goal.margin is at its default; say in the notes why that suits"),
        ("0", "the fixes from the EDA's grading are stated", "fixes" in notes,
         f"write under “{HEADINGS['fixes'][0]}” in {notes_file}"),
        ("1", "a baseline beats the trivial one on validation",
         Facts(results).lead(results.baselines.named(results.baselines.best).score, trivial) > 0,
         "none does; check the target and the columns, and say what you make of it in the notes"),
        ("2", "the network passes both sanity checks", network.first_loss_ok and network.memorized_ok,
         "see step 2 of the report, and check the `network` section"),
        ("3", "training converged, with early stopping", results.training.curves.converged,
         "the loss was still falling; raise training.epochs"),
        ("4", f"regularizers compared with none: {len(compared)}", len(compared) >= LEAST_REGULARIZERS,
         f"{LEAST_REGULARIZERS} must train without diverging"),
        ("4", f"configurations searched: {len(trained)}", len(trained) >= LEAST_CONFIGURATIONS,
         f"the rubric asks for {LEAST_CONFIGURATIONS}; raise search.configurations"),
        ("5", "the test rows were used once", not results.draft and results.looks == 1,
         "this is a draft; `make all` (netgain run) writes the final report" if results.draft
         else f"they were used {results.looks} times, which the report discloses and the rubric marks down"),
        ("5", f"final seeds: {len(results.evaluation.seed_scores)}",
         len(results.evaluation.seed_scores) >= LEAST_SEEDS,
         f"the rubric asks for {LEAST_SEEDS}; raise evaluation.seeds"),
        ("6", "subgroups and permutation importance are reported", bool(analysis.patterns and analysis.importance),
         "no subgroup has enough rows to rank; discuss the worst examples in the notes"),
        ("7", "who an error affects is stated", "affected" in notes,
         f"write under “{HEADINGS['affected'][0]}” in {notes_file}"),
        ("all", "every step has the team's own reading", not unwritten,
         f"write under step {', '.join(unwritten)} in {notes_file}"),
        ("all", "the team is named", bool(about.team), "fill in report.team"),
        ("all", "the use of AI is declared", bool(about.ai_use), "fill in report.ai_use"),
        ("all", "the table's source is given", bool(about.dataset), "fill in report.dataset"),
    ]  # fmt: skip
    return [Item(*item) for item in items]


def print_checklist(results: Results, study: Study) -> None:
    items = checklist(results, study)
    say(f"  Rubric: {sum(item.is_met for item in items)} of {len(items)} checks are met.")
    for item in items:
        remedy = "" if item.is_met else f" ({item.remedy})"
        say(f"    [{'x' if item.is_met else ' '}] {item.step:<3} {item.requirement}{remedy}")
