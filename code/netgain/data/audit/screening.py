"""Which columns reach the models."""

import numpy as np
import pandas as pd

from netgain.base.errors import UserError
from netgain.base.phrases import yaml_list
from netgain.config.data import DataConfig
from netgain.data.audit.columns import useless_by_kind, useless_finding
from netgain.data.audit.disguise import find_disguises, stop_message
from netgain.data.team.transformer import TeamTransformer
from netgain.results.pipeline import Finding


class DisguisedTarget(UserError):
    """The run stops until the config drops or keeps the columns."""

    def __init__(self, message: str, columns: list[str]) -> None:
        super().__init__(message)
        self.columns = columns


def screen_columns(
    train: pd.DataFrame, y: np.ndarray, config: DataConfig, transformer: TeamTransformer | None = None
) -> tuple[list[str], list[Finding]]:
    """The columns to use, and why the others are left out.

    `y` is the target before any cut into classes. A column that the team's fitted transformer uses is not taken
    from it, and one that it ignores can give nothing away.
    """
    findings, left_out = [], set()
    for kind, names in useless_by_kind(train.drop(columns=list(config.keep), errors="ignore")).items():
        used = [name for name in names if transformer and transformer.uses(name, train)]
        if unused := [name for name in names if name not in used]:
            findings.append(useless_finding(kind, unused, can_keep=transformer is None))
            left_out.update(unused)
        if used and kind == "identifier":
            findings.append(Finding.of("identifier_used", columns=used, limits_result=True))

    stops = []
    for disguise in find_disguises(train.drop(columns=list(left_out)), y, config.target):
        leak = {"columns": disguise.columns, "evidence": disguise.evidence, "limits_result": True}
        if unused := [name for name in disguise.columns if transformer and not transformer.uses(name, train)]:
            findings.append(Finding.of("unused", columns=unused, evidence=disguise.evidence))
            left_out.update(unused)
        elif set(disguise.columns) <= set(config.keep):
            findings.append(Finding.of("disguised_target", **leak))
        elif disguise.is_product:
            drop = f"data.drop: {yaml_list([*config.drop, *disguise.columns])}"
            keep = f"data.keep: {yaml_list(dict.fromkeys([*config.keep, *disguise.columns]))}"
            findings.append(Finding.of("disguised_target", **leak, drop=drop, keep=keep, stops=True))
        else:
            stops.append(disguise)
    if stops:
        raise DisguisedTarget(stop_message(stops, config), [name for stop in stops for name in stop.columns])

    if transformer and (ignored := transformer.ignored(train.drop(columns=list(left_out)))):
        findings.append(Finding.of("unused", columns=ignored))
        left_out.update(ignored)

    kept = [name for name in train.columns if name not in left_out]
    if not kept:
        reasons = " ".join(map(str, findings))
        raise UserError(f"No column is left to predict {config.target} from. {reasons}")
    return kept, findings
