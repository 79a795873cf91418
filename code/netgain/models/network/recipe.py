"""All that training a network needs besides its settings, its rows and a seed."""

from dataclasses import dataclass
from typing import Self

from netgain.base.task import Task
from netgain.config.study import Study
from netgain.data.team.code_copy import CodeCopy
from netgain.results.network import Objective


@dataclass(frozen=True)
class NetworkCode:
    module: CodeCopy  # an nn.Module
    make_loss: CodeCopy  # the function in train.py, or the one that `network.loss` names
    train: CodeCopy

    @classmethod
    def of(cls, study: Study) -> Self:
        def copy(key: str, reference: str | None, file: str, name: str) -> CodeCopy:
            return CodeCopy.of(study.root, key if reference else file, reference or f"{study.code_file(file)}:{name}")

        config = study.config.network
        return cls(
            copy("network.module", config.module, "network.py", "Network"),
            copy("network.loss", config.own_loss, "train.py", "make_loss"),
            copy("", None, "train.py", "train"),
        )


@dataclass(frozen=True)
class Recipe:
    task: Task
    objective: Objective
    code: NetworkCode
    device: str = "cpu"
    # The starter's loop is known to treat networks that train side by side as it treats each alone. An edited one
    # may not: clipping the gradient's norm, say, would tie them together.
    loop_is_starter: bool = False
