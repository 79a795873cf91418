"""Keeping fitted baselines on disk, so that each is fitted once: in stage 01."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from netgain.data.features import load_encoded
from netgain.files import atomic, text_digest
from netgain.models.baselines import FittedBaseline, fit_baseline
from netgain.models.fitted import Fitted
from netgain.models.target_scale import TargetScale
from netgain.results.baselines import BaselineSettings
from netgain.study import Study
from netgain.task import Task


def save_baseline(baseline: FittedBaseline, folder: Path) -> bool:
    """False, with nothing written, for a model that has no form as plain arrays: a from-scratch one."""
    if not isinstance(baseline.model, Fitted):
        return False
    arrays = baseline.model.to_arrays() | {"class_rows": baseline.class_rows}
    if baseline.scale is not None:
        arrays["scale"] = np.array(baseline.scale.model_dump_json())
    with atomic(_path(baseline.settings, folder)) as path:
        np.savez(path, allow_pickle=False, **arrays)
    return True


def load_baseline(settings: BaselineSettings, folder: Path) -> FittedBaseline | None:
    """None if the folder has no fit with these settings."""
    if not _path(settings, folder).exists():
        return None
    with np.load(_path(settings, folder), allow_pickle=False) as file:
        arrays = dict(file)
    scale = TargetScale.model_validate_json(arrays["scale"].item()) if "scale" in arrays else None
    return FittedBaseline(settings, Fitted.from_arrays(arrays), scale, arrays["class_rows"])


def frozen_baselines(study: Study, task: Task, chosen: Sequence[BaselineSettings]) -> list[FittedBaseline]:
    """Stage 01's own fits where it kept them, and else new ones, as when the ledger names other settings."""
    kept = [load_baseline(settings, study.folder("01")) for settings in chosen]
    jobs = [
        (settings, task, load_encoded(study.folder("00"), settings.encoding), study.config.seed)
        for settings, baseline in zip(chosen, kept, strict=True)
        if baseline is None
    ]
    fitted = iter(study.workers.map(fit_baseline, jobs, "Fitting baselines") if jobs else ())
    return [baseline or next(fitted) for baseline in kept]


def _path(settings: BaselineSettings, folder: Path) -> Path:
    identity = settings.model_copy(update={"options": dict(sorted(settings.options.items()))})
    return folder / f"{settings.name}-{text_digest(identity.model_dump_json())[:12]}.npz"
