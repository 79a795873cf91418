"""Stage 07. Was the network worth it, and what is left for the team to do?

Reads: the results of stages 00 to 06 and their figures, the ledger, the notes and the report's templates.
Writes: index.md, report.html and results.json, and the numbered figures. A draft's all go to artifacts/draft/,
and its settings and validation predictions join the history of drafts.

This stage computes nothing new. Each sentence of the report is filled in from results.json, by the template of its
step in netgain/report/templates/, or comes from the notes. That is why `make verify` can render it again.
"""

from netgain.cli import run_script

if __name__ == "__main__":  # before the other imports, so that a stage that is up to date ends at once
    run_script(__file__)

from netgain.base.console import say
from netgain.base.phrases import listed
from netgain.config.study import Study
from netgain.report.checklist import is_coursework, print_checklist
from netgain.report.notes import is_same_name, read_notes
from netgain.report.prose import Facts
from netgain.report.publish import publish
from netgain.report.results import Results
from netgain.run.drafts import record_draft
from netgain.run.gather import gather_results


def main(study: Study) -> None:
    if study.draft:
        say(f"  This is draft {record_draft(study)}. `netgain drafts` lists them all, and compares two.")
    results = gather_results(study)
    mention_what_is_left_out(results, study)
    publish(results, study)
    print_answer(results)
    print_leaks(results)
    if is_coursework(study):
        print_checklist(results, study)


def mention_what_is_left_out(results: Results, study: Study) -> None:
    """Words that were written about one table must not end up in the report of another."""
    table, target = results.pipeline.identity.name, results.pipeline.task.target
    notes = read_notes(study.notes_path)
    if notes.sections and not notes.describe(table, target):
        say(
            f"  The notes are left out: they are about {notes.table or table} and its target {notes.target or target}, "
            f"not {table} and {target}. If they do apply, correct the top of {study.relative(study.notes_path)}."
        )
    about = study.config.report
    if (about.title or about.dataset) and not is_same_name(about.table, table):
        say(f"  report.title and report.dataset are left out: report.table says that they are about {about.table}.")


def print_answer(results: Results) -> None:
    """The criterion goes by the mean gap, the verdict by its interval; they can disagree."""
    facts = Facts(results)
    gap, rival = results.gaps[results.best_baseline], facts.name(results.best_baseline)
    verdicts = {
        "network": f"the network beats {rival}",
        "tie": f"{'a tie' if results.conclusive else 'inconclusive'}; the network cannot be told from {rival}",
        "baseline": f"{rival} beats the network",
    }
    say(f"  Verdict: {verdicts[results.verdict]} (gap {facts.score(gap.mean, signed=True)}, {facts.interval(gap)}).")
    criterion = facts.criterion(results.pipeline.criterion)
    say(f"  Criterion ({criterion}): {'met' if results.criterion_met else 'not met'}.")
    ship = "nothing, as no model clearly learned anything" if results.ship == "dummy" else facts.name(results.ship)
    say(f"  Ship: {ship}.")


def print_leaks(results: Results) -> None:
    """Whoever reads the answer must also read why it may not hold."""
    pipeline, facts = results.pipeline, Facts(results)
    headline = f"The network's {facts.metric_label(results.metric)} of {facts.score(results.test['network'].mean)}"
    for leak in pipeline.leaks:
        say(f"  {headline} is too good for new data. {leak.scores}")
    for finding in pipeline.findings:
        if finding in pipeline.target_leakage or finding.kind == "coded_target":
            say(f"  Warning: {finding}")
    if pipeline.is_too_good([score.mean for score in results.test.values()], facts.scored_count):
        strongest = listed(column.name for column in pipeline.columns[:3])
        say(f"  Warning: a score is almost perfect, so a leak is likely. Check the columns, starting with {strongest}.")
