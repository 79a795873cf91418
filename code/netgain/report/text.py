"""Facts as Markdown. Whatever a template prints is escaped, so text from a table stays text."""

import math
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from netgain.phrases import counted, listed

TEMPLATES = Path(__file__).parent / "templates"

# Characters that mean something to CommonMark, GitHub or MkDocs' usual extensions. Entities are the one escape
# that all of them understand.
_SPECIAL = re.compile(
    r"[\\`*\[<>&|{}$~^#]|(?<![^\W_])_|_(?![^\W_])"  # anywhere, but for an underscore inside a word
    r"|=(?==)|\+(?=\+)|:(?=[\w+-]+:)"  # ==marks==, ++keys++ and :emoji:
    r"|^[!?:=]|^[-+](?![\d.])"  # what starts a block
)
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}


def one_line(value: object) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in str(value)).split())


def escape(value: object) -> Markup:
    """Markup is Markdown that is already safe; anything else becomes literal text."""
    if isinstance(value, Markup):
        return value
    text = _SPECIAL.sub(lambda match: _ENTITIES.get(match[0], f"&#{ord(match[0])};"), one_line(value))
    text = re.sub(r"^(\d+)([.)])(?!\S)", lambda match: f"{match[1]}&#{ord(match[2])};", text)  # a numbered list
    before, after = (" " if edge == " " else "" for edge in (str(value)[:1], str(value)[-1:]))
    return Markup(before + text + after)


def code(value: object) -> Markup:
    """A column's name or a label, set off from the sentence around it."""
    text = one_line(value)
    if not text or re.search(r"[`|{}\\]|8<|&#", text):  # a code span cannot protect these everywhere
        return Markup(f"“{escape(text)}”")
    return Markup(f"`{text}`")


def listing(items: Iterable[object], word: str = "and", most: int = 12) -> Markup:
    """`a, b and c`, or the first few and a count."""
    return Markup(listed(map(escape, items), most - 1, word))


def table(header: Sequence[object], rows: Iterable[Sequence[object]], *, left: int = 1) -> Markup:
    """The first `left` columns are aligned left, and the others, which hold numbers, right."""
    rule = [Markup("---" if index < left else "---:") for index in range(len(header))]
    return Markup("\n".join(f"| {' | '.join(escape(cell) for cell in row)} |" for row in (header, rule, *rows)))


def decimals(uncertainty: float, *, otherwise: int = 3) -> int:
    """How many decimals an uncertainty supports: enough to show its first two digits, or one if that is 5 or more."""
    if not uncertainty > 0:
        return otherwise
    return min(max(0, -math.floor(math.log10(uncertainty / 5))), 12)


def number(value: float | None, places: int | None = None, *, signed: bool = False) -> str:
    """With thousands separators; to three significant digits, or whole, if `places` is not given."""
    if value is None:
        return "–"
    if value and (abs(value) >= 1e15 or (places is None and abs(value) < 1e-5)):
        return f"{value:{'+' if signed else ''}.2e}"
    shown = places if places is not None else max(0, 2 - math.floor(math.log10(abs(value)))) if value else 0
    text = f"{value:{'+' if signed and value else ''},.{shown}f}"
    text = text.rstrip("0").rstrip(".") if places is None and "." in text else text
    return text if signed or float(text.replace(",", "")) else text.removeprefix("-")


def difference(value: float | None, places: int, *, signed: bool = True) -> str:
    """Like `number`, but a small value keeps its first digit, so that it does not read as zero."""
    shown = next((more for more in (places, places + 1) if not value or round(value, more)), places + 2)
    return number(value, shown, signed=signed)


def percent(share: float, places: int = 1) -> str:
    smallest = 10.0**-places
    return f"under {smallest:g}%" if 0 < share * 100 < smallest / 2 else f"{share * 100:,.{places}f}%"


def upper_first(text: str) -> str:
    return text[:1].upper() + text[1:]


def environment(*folders: Path) -> Environment:
    """Templates from `folders` and the report's own. A value is escaped unless it is Markup."""
    jinja = Environment(
        loader=FileSystemLoader([*folders, TEMPLATES]),
        autoescape=True,  # makes a macro's output Markup; `finalize` does the escaping
        finalize=escape,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    for helper in (code, listing, table, decimals, number, percent, counted, upper_first):
        jinja.globals[helper.__name__] = jinja.filters[helper.__name__] = helper
    return jinja


def tidy(markdown: str) -> str:
    """Without the runs of blank lines that a template's unused branches leave."""
    return re.sub(r"\n{3,}", "\n\n", markdown).strip() + "\n"
