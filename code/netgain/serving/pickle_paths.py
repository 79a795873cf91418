"""A pickled function of the team's holds its module's `__file__`, an absolute path that no saved model may hold."""

import pickle
import pickletools
from collections.abc import Mapping

from netgain.data.team.code_copy import CodeCopy


def without_paths(pickled: bytes, code: CodeCopy) -> bytes:
    return _replace_strings(pickled, {path: stand_in for stand_in, path in _paths(code).items()})


def with_paths(pickled: bytes, code: CodeCopy) -> bytes:
    """Those of this machine."""
    return _replace_strings(pickled, _paths(code))


def _paths(code: CodeCopy) -> dict[str, str]:
    return {f"<team>/{name}": str(code.source / name) for name in code.files} if code.source else {}


def _replace_strings(pickled: bytes, replacements: Mapping[str, str]) -> bytes:
    """Instruction by instruction, so that none of the pickle runs."""
    instructions, pieces = list(pickletools.genops(pickled)), []
    ends = [start for _, _, start in instructions[1:]]
    for (opcode, argument, start), end in zip(instructions, [*ends, None], strict=True):
        if isinstance(argument, str) and argument in replacements:
            text = replacements[argument].encode("utf-8", "surrogatepass")
            pieces.append(pickle.BINUNICODE + len(text).to_bytes(4, "little") + text)
        elif opcode.name != "FRAME":  # optional, and its length would now be wrong
            pieces.append(pickled[start:end])
    return b"".join(pieces)
