"""Where the network really trains. A grader with no GPU must still be able to run a study that asks for one."""

from dataclasses import replace

from netgain.config.study import Study


def on_available_device(study: Study) -> Study:
    if study.config.device == "cuda":
        import torch

        if not torch.cuda.is_available():
            return replace(study, config=study.config.model_copy(update={"device": "cpu"}))
    return study
