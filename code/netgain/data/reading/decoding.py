"""From bytes to text."""

import json
import re

from charset_normalizer import from_bytes

from netgain.base.errors import UserError
from netgain.base.fact import Fact
from netgain.base.phrases import quoted
from netgain.config.reading import ReadingConfig

WESTERN = "cp1252"
# What Windows and Excel write in other parts of the world. They are suggested, never assumed: guesses are often wrong.
COMMON = [WESTERN, "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp932", "cp949", "cp950", "gb18030"]
# Western text has an accent here and there. These are whole words of another script, kana, and Polish letters.
_NOT_WESTERN = re.compile(rb"[\x80-\x9f\xa1-\xff]{4,}|(?:[\x82\x83].){2,}|[a-z][\xa3\xb3\xb9\xbf][a-z]")


def decode(content: bytes, config: ReadingConfig, name: str, notes: list[Fact]) -> str:
    """The text, with every line ending in a line feed. Beside the study's own table, Unicode is always recognized."""
    encoding = (config.path and config.encoding) or json.detect_encoding(content)  # UTF-8, unless a BOM or NULs tell
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        if not config.encoding and not (encoding == "utf-8" and _is_western(content)):
            raise _unreadable(error, encoding, name) from None
        try:
            text = content.decode(config.encoding or WESTERN)
        except UnicodeDecodeError as second_error:
            raise _unreadable(second_error, config.encoding or WESTERN, name) from None
        if not config.encoding:
            notes.append(Fact.of("western_encoding"))
    text = text.removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _is_western(content: bytes) -> bool:
    """Windows-1252 makes letters of almost any bytes, so it would garble damaged UTF-8 and other scripts in silence."""
    ascii_bytes = len(content.decode("ascii", "ignore"))
    as_utf8 = len(content.decode("utf-8", "ignore").encode()) - ascii_bytes
    as_other_script = sum(map(len, _NOT_WESTERN.findall(content)))
    return max(as_utf8, as_other_script) < (len(content) - ascii_bytes) / 2


def _unreadable(error: UnicodeDecodeError, encoding: str, name: str) -> UserError:
    content = bytes(error.object)
    before = content[: error.start].decode(encoding, "replace").replace("\r\n", "\n").replace("\r", "\n")
    after = content[error.start : error.start + 20].decode(encoding, "replace").splitlines()[0]
    line, place = before.count("\n") + 1, before.rpartition("\n")[2][-30:] + after
    guess = from_bytes(content, cp_isolation=["utf_8", *COMMON]).best()
    return UserError(
        f"{name}, line {line}: {quoted([place])} cannot be read as {encoding}. If a character is damaged there, "
        f"correct it. If the file has another encoding, try data.encoding: {guess.encoding if guess else 'latin_1'}."
    )
