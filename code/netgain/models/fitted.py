"""Fitted models as plain arrays, which predict with NumPy alone.

scikit-learn fits the baselines, and what it learned is copied into one of these two forms. The model that is scored
is therefore the very one that is saved, and it opens without pickle, under any later version of scikit-learn.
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


def merge_columns(x: np.ndarray, starts: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Add up the columns from each start to the next, each times its code: (rows, width) to (rows, starts)."""
    return np.add.reduceat(np.asarray(x, dtype=np.float32) * codes, starts, axis=1)


@dataclass(frozen=True)
class Fitted:
    form: Layers | Trees
    link: Link
    classes: np.ndarray  # (classes of the task,) whether the training rows had each; empty for regression

    def predict(self, x: np.ndarray) -> np.ndarray:
        """Return scores in the shape that `netgain.task` describes."""
        outputs = self.form.outputs(x)
        if not len(self.classes):
            return outputs[:, 0]
        if self.link == "logistic":  # one logit is the softmax of zero and itself
            outputs = np.hstack([np.zeros_like(outputs), outputs])
        if self.link != "identity":
            outputs = np.exp(outputs - outputs.max(axis=1, keepdims=True))
        probabilities = np.zeros((len(x), len(self.classes)))
        probabilities[:, self.classes] = outputs / outputs.sum(axis=1, keepdims=True)
        return probabilities[:, 1] if len(self.classes) == 2 else probabilities

    def to_arrays(self) -> dict[str, np.ndarray]:
        arrays = {"link": np.array(self.link), "classes": self.classes}
        if isinstance(self.form, Trees):
            return arrays | vars(self.form)
        for depth, (weights, bias) in enumerate(zip(self.form.weights, self.form.biases, strict=True)):
            arrays |= {f"weights_{depth}": weights, f"bias_{depth}": bias}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> "Fitted":
        form: Layers | Trees
        if "roots" in arrays:
            form = Trees(**{field.name: arrays[field.name] for field in fields(Trees)})
        else:
            depths = range(sum(name.startswith("weights_") for name in arrays))
            form = Layers(tuple(arrays[f"weights_{d}"] for d in depths), tuple(arrays[f"bias_{d}"] for d in depths))
        return cls(form, arrays["link"].item(), arrays["classes"])
