"""The history of drafts, in `drafts/` beside the notes.

Each draft has two files of its own, which never change, so that teammates' drafts merge in git without a conflict:
its record, and the network's validation predictions.
"""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from netgain.base.errors import UserError
from netgain.base.fact import Fact
from netgain.base.files import atomic, text_digest, write_text
from netgain.config.study import Study
from netgain.results.drafts import FORMAT, Draft, ListedDraft
from netgain.results.evaluation import EvaluationResult
from netgain.results.pipeline import PipelineResult
from netgain.run import ledger
from netgain.run.fingerprint import code_digest, dependencies_digest
from netgain.run.looks import Settings, code_differences, row_differences
from netgain.run.own_code import own_code

DRAFTS = "drafts"


def draft_files(study: Study) -> list[Path]:
    """The records, oldest first, as each is named by its time. The predictions are in the `.npz` of the same name."""
    return sorted((study.notes_path.parent / DRAFTS).glob("draft-*Z.json"))


def read_draft(path: Path) -> Draft:
    try:
        content = json.loads(path.read_bytes())
        if content["format"] > FORMAT:
            raise UserError(f"{path} was written by a newer netgain. Upgrade netgain to open it.")
        return Draft.model_validate(content)
    except (ValueError, KeyError, TypeError):
        raise damaged(path) from None


def damaged(path: Path) -> UserError:
    return UserError(f"{path} is missing or damaged. Restore it, or delete that draft's .json and .npz files.")


def record_draft(study: Study) -> int:
    """Put the draft that stage 05 has scored on record, unless it repeats one. Returns its number."""
    import numpy as np

    from netgain.evaluation.predictions import Evaluated

    draft, now = _describe(study), datetime.now(UTC)
    earlier = list(map(read_draft, draft_files(study)))
    for number, other in enumerate(earlier, 1):
        if not any(_team_changes(other, draft)) and not _software_mattered(other, draft):
            return number

    path = study.notes_path.parent / DRAFTS / f"draft-{now:%Y%m%dT%H%M%S%f}Z.json"
    evaluated = Evaluated.load(study.folder("05") / "evaluated")
    rows, order = evaluated.rows, np.argsort(evaluated.rows.features.index)
    with atomic(path.with_suffix(".npz")) as temporary:
        np.savez_compressed(
            temporary,
            rows=rows.features.index.to_numpy()[order],
            target=rows.target[order],
            groups=(np.arange(len(rows)) if rows.groups is None else rows.groups)[order],
            scores=evaluated.model.scores[order].astype(np.float32 if draft.task.is_classification else np.float64),
            threshold=np.array(evaluated.model.threshold, dtype=float),  # NaN for None
        )
    write_text(path, draft.model_dump_json(indent=1) + "\n")  # last, so that a draft with a record is whole
    return draft_files(study).index(path) + 1


def list_drafts(drafts: dict[int, Draft]) -> tuple[ListedDraft, ...]:
    in_order = list(drafts.values())
    return tuple(
        ListedDraft(
            number=number,
            date=draft.time[:10],
            changes=changes(earlier, draft),
            metric=draft.metric,
            network=draft.network,
            best_baseline=draft.best_baseline,
        )
        for earlier, (number, draft) in zip(in_order[:1] + in_order, drafts.items(), strict=False)
    )


def drafts_in_report(study: Study) -> tuple[ListedDraft, ...]:
    """Those of this table. A final report has only those from before its look, so a later draft never changes it."""
    pipeline = study.load(PipelineResult)
    look = None if study.draft else ledger.recorded_look(study, pipeline)
    limit = ledger.table_history(study, pipeline).number_of(look) if look else float("inf")
    return list_drafts(
        {
            number: draft
            for number, draft in enumerate(map(read_draft, draft_files(study)), 1)
            if draft.table == pipeline.identity.name or draft.table_digest == pipeline.identity.table_digest
            if draft.looks_before < limit
        }
    )


def changes(then: Draft, now: Draft) -> tuple[Fact, ...]:
    software = [Fact.of("changed_software")] if then.software != now.software else []
    return (*_team_changes(then, now), *software)


def _team_changes(then: Draft, now: Draft) -> Iterator[Fact]:
    yield from row_differences(then, now)
    yield from code_differences(then.code, now.code)
    earlier, later = Settings(then.written, then.in_use), Settings(now.written, now.in_use)
    for key in then.written | now.written:  # a value that neither wrote only follows from the others
        if key in then.written and key in now.written:
            same = then.written[key] == now.written[key]
        else:
            same = any(value in earlier.values(key) for value in later.values(key))
        if not same:
            yield earlier.difference(later, key)


def _software_mattered(then: Draft, now: Draft) -> bool:
    return then.software != now.software and then.seed_scores != now.seed_scores


def _describe(study: Study) -> Draft:
    pipeline, evaluation = study.load(PipelineResult), study.load(EvaluationResult)
    settings, metric = Settings.of_study(study, pipeline), pipeline.criterion.metric
    return Draft(
        time=datetime.now(UTC).isoformat(timespec="seconds"),
        looks_before=len(ledger.table_history(study, pipeline).looks),
        table=pipeline.identity.name,
        table_digest=pipeline.identity.table_digest,
        split_digest=pipeline.identity.split_digest,
        code=own_code(study),
        software=text_digest(code_digest() + dependencies_digest())[:16],
        written=settings.written,
        in_use=settings.in_use,
        task=pipeline.task,
        metric=metric,
        network=evaluation.models["network"].metrics[metric],
        seed_scores=evaluation.seed_scores,
        best_baseline=evaluation.models[evaluation.decision.best_baseline].metrics[metric].mean,
    )
