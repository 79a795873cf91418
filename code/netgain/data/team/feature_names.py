"""What the team's fitted transformer calls its outputs. This runs in the team's process."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import pandas as pd


@dataclass(frozen=True)
class FeatureNames:
    outputs: tuple[str | None, ...]  # one an output; None where their code does not say
    inputs: tuple[str, ...] = ()  # of the step that named them, among which are the features that earlier steps added
    branches: tuple[str | None, ...] = ()  # one an output: its branch of a ColumnTransformer


def feature_names(transformer: Any, output: Any) -> FeatureNames:
    """A Pipeline as a whole often cannot name its outputs, as its first step is a function. Its last steps can."""
    width = output.shape[1] if hasattr(output, "shape") else len(output[0])
    steps = [step for _, step in getattr(transformer, "steps", [("", transformer)]) if hasattr(step, "transform")]
    framed = [place for place, step in enumerate(steps) if hasattr(step, "feature_names_in_")]  # these got a frame
    for start in framed:
        with suppress(Exception):  # their steps may fail in any way at a question that they were not written for
            names = inputs = steps[start].feature_names_in_
            for step in steps[start:]:
                names = step.get_feature_names_out(names)
            if len(names) == width:
                return FeatureNames(tuple(map(str, names)), tuple(map(str, inputs)))
    if isinstance(output, pd.DataFrame):
        return FeatureNames(tuple(name if isinstance(name, str) else None for name in output.columns))
    for step in reversed(steps):
        spans = getattr(step, "output_indices_", {})
        if sum(span.stop - span.start for span in spans.values()) == width:
            return _by_branch(step, width)
    return FeatureNames((None,) * width)


def _by_branch(step: Any, width: int) -> FeatureNames:
    """Of a ColumnTransformer in which some branch gives no names."""
    outputs: list[str | None] = [None] * width
    branches = outputs.copy()
    for label, branch, columns in step.transformers_:
        span = step.output_indices_[label]
        branches[span] = [label] * (span.stop - span.start)
        with suppress(Exception):
            if len(names := branch.get_feature_names_out(columns)) == span.stop - span.start:
                outputs[span] = map(str, names)
    return FeatureNames(tuple(outputs), tuple(map(str, getattr(step, "feature_names_in_", ()))), tuple(branches))
