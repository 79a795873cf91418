"""Fitted models as plain arrays.

A library fits a baseline, and what it learned is copied into one of these forms. The model that is scored is
therefore the very one that is saved, and it opens without pickle, under any later version of that library.
"""

from dataclasses import dataclass, fields
from typing import Literal

import numpy as np

Link = Literal["identity", "logistic", "softmax"]


@dataclass(frozen=True)
class Layers:
    """Linear maps with a ReLU between each two. One layer is a linear model, and one of zeros a constant."""

    weights: tuple[np.ndarray, ...]  # each (inputs, outputs)
    biases: tuple[np.ndarray, ...]  # each (outputs,)

    def outputs(self, x: np.ndarray) -> np.ndarray:
        for depth, (weights, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
            x = (np.maximum(x, 0) if depth else x) @ weights.astype(float) + bias
        return x


@dataclass(frozen=True)
class Trees:
    """A sum of decision trees, whose nodes are numbered through all of them."""

    starts: np.ndarray  # (inputs,) with `codes`, the arguments of `merge_columns`
    codes: np.ndarray  # (width,)
    bias: np.ndarray  # (outputs,)
    roots: np.ndarray  # (trees,)
    first_outputs: np.ndarray  # (trees,) a tree adds its leaf's values to the outputs from this one on
    inputs: np.ndarray  # (nodes,) the merged column that a node looks at
    thresholds: np.ndarray  # (nodes,) a larger value goes to the second child
    children: np.ndarray  # (nodes, 2) a leaf is its own child
    values: np.ndarray  # (nodes, outputs of one tree)

    def outputs(self, x: np.ndarray) -> np.ndarray:
        merged = merge_columns(x, self.starts, self.codes)
        outputs = np.tile(self.bias, (len(x), 1))
        for root, first in zip(self.roots, self.first_outputs, strict=True):
            outputs[:, first : first + self.values.shape[1]] += self.values[self._leaves(root, merged)]
        return outputs

    def _leaves(self, root: int, x: np.ndarray) -> np.ndarray:
        """Move all rows down one tree together, a level at a time, setting aside those that have arrived."""
        leaves = np.empty(len(x), dtype=np.intp)
        rows, nodes = np.arange(len(x)), np.full(len(x), root)
        while len(rows):
            for _ in range(4):  # setting rows aside costs more than a level does
                goes_right = x.take(rows * x.shape[1] + self.inputs.take(nodes)) > self.thresholds.take(nodes)
                nodes = self.children.take(2 * nodes + goes_right)
            leaves[rows] = nodes
            moving = np.flatnonzero(self.children.take(2 * nodes) != nodes)
            rows, nodes = rows.take(moving), nodes.take(moving)
        return leaves


@dataclass(frozen=True)
class BoostedTrees:
    starts: np.ndarray  # as in `Trees`
    codes: np.ndarray
    catboost: np.ndarray  # the bytes of a model in CatBoost's own file format

    def outputs(self, x: np.ndarray) -> np.ndarray:
        from catboost import CatBoost

        model = CatBoost().load_model(blob=self.catboost.tobytes())
        return model.predict(merge_columns(x, self.starts, self.codes), thread_count=1).reshape(len(x), -1)


Form = Layers | Trees | BoostedTrees


def class_scores(outputs: np.ndarray, link: Link, seen: np.ndarray) -> np.ndarray:
    """From one output for each class that the training rows had, to scores as `netgain.base.task` describes them."""
    if link == "logistic":  # one logit is the softmax of zero and itself
        outputs = np.hstack([np.zeros_like(outputs), outputs])
    if link != "identity":
        outputs = np.exp(outputs - outputs.max(axis=1, keepdims=True))
    probabilities = np.zeros((len(outputs), len(seen)))
    probabilities[:, seen] = outputs / outputs.sum(axis=1, keepdims=True)
    return probabilities[:, 1] if len(seen) == 2 else probabilities


def merge_columns(x: np.ndarray, starts: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Add up the columns from each start to the next, each times its code: (rows, width) to (rows, starts)."""
    return np.add.reduceat(np.asarray(x, dtype=np.float32) * codes, starts, axis=1)


@dataclass(frozen=True)
class ArrayModel:
    form: Form
    link: Link
    classes: np.ndarray  # (classes of the task,) whether the training rows had each; empty for regression

    def predict(self, x: np.ndarray) -> np.ndarray:
        """Return scores in the shape that `netgain.base.task` describes."""
        outputs = self.form.outputs(x)
        return class_scores(outputs, self.link, self.classes) if len(self.classes) else outputs[:, 0]

    def to_arrays(self) -> dict[str, np.ndarray]:
        arrays = {"link": np.array(self.link), "classes": self.classes}
        if not isinstance(self.form, Layers):
            return arrays | vars(self.form)
        for depth, (weights, bias) in enumerate(zip(self.form.weights, self.form.biases, strict=True)):
            arrays |= {f"weights_{depth}": weights, f"bias_{depth}": bias}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> "ArrayModel":
        form: Form
        if "starts" in arrays:
            kind = Trees if "roots" in arrays else BoostedTrees
            form = kind(**{field.name: arrays[field.name] for field in fields(kind)})
        else:
            depths = range(sum(name.startswith("weights_") for name in arrays))
            form = Layers(tuple(arrays[f"weights_{d}"] for d in depths), tuple(arrays[f"bias_{d}"] for d in depths))
        return cls(form, arrays["link"].item(), arrays["classes"])
