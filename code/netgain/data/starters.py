"""Whether a file's code is as netgain handed it out."""

import ast
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from netgain.base.files import text_digest

# The `source_digest` of every version that netgain has handed out. In a clone, the team edits the very files that
# netgain came with, so only this record can tell. Add a digest when a starter changes, and remove no released one.
STARTERS: dict[str, tuple[str, ...]] = {
    "network.py": ("fab66c5f111d87f0",),
    "train.py": ("c4431a601334c9d2",),
    "00_pipeline.py": ("2b09d6153b41cf83",),
    "01_baselines.py": ("a07b37c42a87d00d",),
    "02_network.py": ("d85f53e1fed5f80f",),
    "03_training.py": ("00606694fc738f91",),
    "04_tuning.py": ("bc665ba177474e74",),
    "05_evaluation.py": ("2c8027ddeac1c262",),
    "06_error_analysis.py": ("8e5e310611dc89ec",),
    "07_conclusion.py": ("48a9bf5318de9f8a",),
}
# Stage scripts of earlier releases, which a hand-in folder holds copies of. They were written for another library.
# When a released script changes, move its digest from above to here.
EARLIER_SCRIPTS = (
    *("a519037fc911b4ee", "13b61ba708ac31cc", "0e8cd38d02fb4b7f", "753450fe5280ea8b"),
    *("20728c701c1d9ab3", "411e1c45eafca353", "6e2234b07f1c6b0d", "38b1154e82952df8"),
)


def source_digest(paths: Iterable[Path]) -> str:
    """Of what the code does: comments, docstrings, layout and line ends do not count."""
    return _digest(*(path.read_bytes() for path in paths))


@cache  # a run asks many times about the same scripts
def _digest(*sources: bytes) -> str:
    trees = []
    for source in sources:
        try:
            trees.append(_as_lists(ast.parse(source)))
        except (SyntaxError, ValueError):  # running the file reports this, with its line
            trees.append(source)
    return text_digest(ascii(trees))[:16]


def _as_lists(node: Any) -> Any:
    """`ast.dump` would differ between versions of Python, which add empty fields and empty parts of f-strings."""
    if isinstance(node, list):
        return [_as_lists(item) for item in node if not _is_docstring(item)]
    if isinstance(node, ast.JoinedStr):
        return ["f", *(_as_lists(part) for part in node.values if getattr(part, "value", None) != "")]
    if isinstance(node, ast.AST):
        fields = ((name, _as_lists(value)) for name, value in ast.iter_fields(node))
        return [type(node).__name__, *((name, value) for name, value in fields if value not in (None, []))]
    return node


def _is_docstring(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def is_starter(name: str, path: Path) -> bool:
    return not path.is_file() or source_digest([path]) in STARTERS[name]
