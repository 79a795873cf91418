"""Facts as Markdown. Whatever a template prints is escaped, so text from a table stays text."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import ClassVar, Literal

from jinja2 import BytecodeCache, Environment, FileSystemLoader, StrictUndefined
from jinja2.bccache import Bucket
from markupsafe import Markup

from netgain.base.phrases import counted
from netgain.report.cells import cell_text, condition_text
from netgain.report.language import _, current, gettext, joined, marks, ngettext, pgettext

TEMPLATES = Path(__file__).parent / "templates"

# What could mean something to CommonMark, GitHub or MkDocs' usual extensions.
_SPECIAL = re.compile(
    r"[\\`*\[|{}$~^#]|(?<![^\W_])_|_(?![^\W_])"  # anywhere, but for an underscore inside a word
    r"|<(?![=\d ])|<(?=.*@)|(?<=8)<|&(?=#|\w+;|\w\w+$|$)"  # tags, addresses, snippets and entities
    r"|=(?==)|\+(?=\+)|:(?=[\w+-]+:)"  # ==marks==, ++keys++ and :emoji:
    r"|^[!?:=>]|^[-+](?![\d.])"  # what starts a block
)
# All of them understand a backslash before these. The rest need an entity, which is harder to read.
_ESCAPES = {character: "\\" + character for character in "*_[{}|#!>+-"} | {"<": "&lt;", "&": "&amp;"}


def one_line(value: object) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in str(value)).split())


def escape(value: object) -> Markup:
    """Markup is Markdown that is already safe; anything else becomes literal text."""
    if isinstance(value, Markup):
        return value
    text = _SPECIAL.sub(lambda match: _ESCAPES.get(match[0], f"&#{ord(match[0])};"), one_line(value))
    text = re.sub(r"^(\d+)([.)])(?!\S)", r"\1\\\2", text)  # a numbered list
    before, after = (" " if edge == " " else "" for edge in (str(value)[:1], str(value)[-1:]))
    return Markup(before + text + after)


def code(value: object) -> Markup:
    """A column's name or a label, set off from the sentence around it."""
    text = one_line(value)
    if not text or re.search(r"[`|{}\\]|8<|&#", text):  # a code span cannot protect these everywhere
        return Markup(f"“{escape(text)}”")
    return Markup(f"`{text}`")


def listing(items: Iterable[object], word: Literal["and", "or"] = "and", most: int = 12) -> Markup:
    """`a, b and c`, or the first few and a count."""
    words: list[str] = [escape(item) for item in items]
    if len(words) > most:
        words[most - 1 :] = [_("%(count)s more", count=number(len(words) - most + 1))]
    return Markup(joined(words, word))


def table(header: Sequence[object], rows: Iterable[Sequence[object]], *, left: int = 1) -> Markup:
    """The first `left` columns are aligned left, and the others, which hold numbers, right."""
    rule = [Markup("---" if index < left else "---:") for index in range(len(header))]
    return Markup("\n".join(f"| {' | '.join(escape(cell) for cell in row)} |" for row in (header, rule, *rows)))


def decimals(uncertainty: float, *, otherwise: int = 3) -> int:
    """How many decimals an uncertainty supports: enough to show its first two digits, or one if that is 5 or more."""
    if not uncertainty > 0:
        return otherwise
    return min(max(0, -math.floor(math.log10(uncertainty / 5))), 12)


def enough_places(values: Sequence[float], places: int) -> int:
    """`places`, or one more if different values would look the same and that tells some of them apart."""
    looks = [{f"{value:.{shown}f}" for value in values} for shown in (places, places + 1)]
    return places + (len(looks[1]) > len(looks[0]))


def number(value: float | None, places: int | None = None, *, signed: bool = False) -> str:
    """With thousands separators; to three significant digits, or whole, if `places` is not given."""
    if value is None:
        return "–"
    if value and (abs(value) >= 1e15 or (places is None and abs(value) < 1e-5)):
        return marks(f"{value:{'+' if signed else ''}.2e}")
    shown = places if places is not None else max(0, 2 - math.floor(math.log10(abs(value)))) if value else 0
    text = f"{value:{'+' if signed and value else ''},.{shown}f}"
    text = text.rstrip("0").rstrip(".") if places is None and "." in text else text
    return marks(text if signed or float(text.replace(",", "")) else text.removeprefix("-"))


def exact(value: float) -> str:
    """A setting, with the digits that it was given."""
    return marks(f"{value:g}")


def difference(value: float | None, places: int, *, signed: bool = True) -> str:
    """Like `number`, but a small value keeps its first digit, so that it does not read as zero."""
    shown = next((more for more in (places, places + 1) if not value or round(value, more)), places + 2)
    return number(value, shown, signed=signed)


def percent(share: float, places: int = 1) -> str:
    smallest = 10.0**-places
    if 0 < share * 100 < smallest / 2:
        return _("under %(smallest)s%%", smallest=exact(smallest))
    return marks(f"{share * 100:,.{places}f}%")


def upper_first(text: str) -> str:
    return text[:1].upper() + text[1:]


def _as_markdown(translate: Callable[..., str]) -> Callable[..., Markup]:
    """For templates: a message is Markdown, and what is put into it is escaped. Numbers get the language's marks."""

    def translated(*message: object, **values: object) -> Markup:
        shown = {key: number(value) if isinstance(value, int | float) else value for key, value in values.items()}
        return Markup(translate(*message, **{key: escape(value) for key, value in shown.items()}))

    return translated


class _Compiled(BytecodeCache):
    """Compiling a template takes longer than filling it in. Jinja may compile a constant's number marks into it."""

    by_language: ClassVar[dict[tuple[str, str], bytes]] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(self.by_language.get((current(), bucket.key), b""))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self.by_language[current(), bucket.key] = bucket.bytecode_to_string()


def environment() -> Environment:
    """A value is escaped unless it is Markup."""
    jinja = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,  # makes a macro's output Markup; `finalize` does the escaping
        finalize=escape,
        undefined=StrictUndefined,
        bytecode_cache=_Compiled(),
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        extensions=["jinja2.ext.i18n", "jinja2.ext.do"],
    )
    # Jinja's own wrappers would escape a message's values as HTML, which leaves Markdown's characters active.
    jinja.globals |= {translate.__name__: _as_markdown(translate) for translate in (gettext, ngettext, pgettext)}
    jinja.newstyle_gettext = jinja.policies["ext.i18n.trimmed"] = True  # type: ignore[attr-defined]
    for helper in (code, listing, table, decimals, number, exact, percent, counted, upper_first):
        jinja.globals[helper.__name__] = jinja.filters[helper.__name__] = helper
    jinja.globals |= {"cell_text": cell_text, "condition_text": condition_text}
    return jinja


def captioned(label: str, title: str, link: str, remark: str, stand_ins: Mapping[str, str] | None) -> Markup:
    """A figure above its caption, which ends with the names that the figure could not draw."""
    key = environment().get_template("stand_ins.md.j2").render(stand_ins=stand_ins)
    caption = f"**{label}. {escape(title)}{'' if title.endswith('?') else '.'}** {remark} {key}"
    return Markup(f"\n![{label}]({link})\n\n{' '.join(caption.split())}\n\n")


def tidy(markdown: str) -> str:
    """Without the runs of blank lines that a template's unused branches leave."""
    return re.sub(r"\n{3,}", "\n\n", markdown).strip() + "\n"
