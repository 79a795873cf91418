"""The assignment's rubric, checked against the study."""

import re
from dataclasses import dataclass

from netgain.base.console import say
from netgain.config.study import Study
from netgain.report.document import report_config, study_notes
from netgain.report.language import _, using
from netgain.report.notes import HEADINGS
from netgain.report.prose import Facts
from netgain.report.results import Results

LEAST_CONFIGURATIONS = 8
LEAST_REGULARIZERS = 2
LEAST_SEEDS = 3
ANY_STEP = "0-7"
NO_AI = re.compile(
    r"\W*(none|no|nothing|not used|false|n/?a|não|nao|nenhuma?|sem)?\W*((no|sem|nenhuma) (ai|ia)\b.*)?", re.I
)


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
    compared = [result for result in tuning.regularizers[1:] if result.score is not None]
    unwritten = [key for key in "01234567" if key not in notes]
    trivial = results.baselines.named("dummy").score
    denies_ai = results.unchanged_starters and NO_AI.fullmatch(about.ai_use)
    scorings, is_example = results.looks + results.history.revisions, about.worked_example
    seeds = len(results.evaluation.seed_scores)

    def write_under(key: str) -> str:
        return _("write under “%(heading)s” in %(file)s", heading=_(HEADINGS[key][0]), file=notes_file)

    def fill_in(key: str) -> str:
        return _("fill in %(key)s", key=key)

    def raise_to(least: int, key: str) -> str:
        return _("the rubric asks for %(least)s; raise %(key)s", least=least, key=key)

    items = [
        ("0", _("the EDA's own pipeline is reused"), pipeline.transformer is not None,
         _("if your EDA has one, name it in features.transformer, and its split in split.function")),
        ("0", _("the criterion was set before training"), not Facts(results).replaced_criteria,
         _("it was changed afterwards, which the report discloses; say why in the notes")),
        ("0", _("the margin is the team's own"), not pipeline.criterion.is_default,
         _("goal.margin is at its default; say in the notes why that suits")),
        ("0", _("the fixes from the EDA's grading are stated"), "fixes" in notes, write_under("fixes")),
        ("1", _("a baseline beats the trivial one on validation"),
         Facts(results).lead(results.baselines.named(results.baselines.best).score, trivial) > 0,
         _("none does; check the target and the columns, and say what you make of it in the notes")),
        ("2", _("the network passes both sanity checks"), network.first_loss_ok and network.memorized_ok,
         _("see step 2 of the report, and check the `network` section")),
        ("2", _("the network is the team's own"), "network.py" not in results.unchanged_starters,
         _("it is the unchanged starter, which the report says; "
           "edit code/network.py, or name yours in network.module")),
        ("3", _("the starting or a final network converged, with early stopping"),
         results.training.curves.converged or any(curves.converged for curves in results.evaluation.curves),
         _("the best epoch is among the last; raise training.epochs")),
        ("4", _("regularizers compared with none: %(count)s", count=len(compared)), len(compared) >= LEAST_REGULARIZERS,
         _("%(least)s must train without diverging", least=LEAST_REGULARIZERS)),
        ("4", _("configurations searched: %(count)s", count=len(trained)), len(trained) >= LEAST_CONFIGURATIONS,
         raise_to(LEAST_CONFIGURATIONS, "search.configurations")),
        ("5", _("the test rows were used once"), not results.draft and scorings == 1 and not is_example,
         _("this is a draft; `make all` (netgain run) writes the final report") if results.draft
         else _("this worked example's table was scored many times in development") if is_example
         else _("they were scored %(count)s times, which the report discloses and the rubric marks down",
                count=scorings)),
        ("5", _("final seeds: %(count)s", count=seeds), seeds >= LEAST_SEEDS,
         raise_to(LEAST_SEEDS, "evaluation.seeds")),
        ("6", _("subgroups and permutation importance are reported"), bool(analysis.patterns and analysis.importance),
         _("no subgroup has enough rows to rank; discuss the worst examples in the notes")),
        ("6", _("the importance is compared with the EDA's own ranking"), analysis.eda is not None,
         _("list the columns that your EDA found most useful, best first, in analysis.eda_ranking")),
        ("7", _("who an error affects is stated"), "affected" in notes, write_under("affected")),
        (ANY_STEP, _("every step has the team's own reading"), not unwritten,
         _("write under step %(steps)s in %(file)s", steps=", ".join(unwritten), file=notes_file)),
        (ANY_STEP, _("the team is named"), bool(about.team), fill_in("report.team")),
        (ANY_STEP, _("the use of AI is declared"), bool(about.ai_use) and not denies_ai,
         _("report.ai_use says none, but AI models wrote netgain and its starter") if about.ai_use
         else fill_in("report.ai_use")),
        (ANY_STEP, _("the table's source is given"), bool(about.dataset), fill_in("report.dataset")),
    ]  # fmt: skip
    return [Item(*item) for item in items]


def is_coursework(study: Study) -> bool:
    """It lies in a course repository, where `init` and `export` set `output.snippets`, or it names a team or its use
    of AI, which only the course asks for."""
    config = study.config
    return bool(config.output.snippets or config.report.team or config.report.ai_use)


def print_checklist(results: Results, study: Study) -> None:
    with using(study.config.report.language):
        items = checklist(results, study)
        met = sum(item.is_met for item in items)
        say("  " + _("Rubric: %(met)s of %(total)s checks are met.", met=met, total=len(items)))
    for item in items:
        remedy = "" if item.is_met else f" ({item.remedy})"
        say(f"    [{'x' if item.is_met else ' '}] {item.step:<3} {item.requirement}{remedy}")
