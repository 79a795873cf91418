"""The maths in a team's notes as MathML, which a browser shows with no script, font file or network."""

import re
from collections.abc import Mapping
from html import escape
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.dollarmath import dollarmath_plugin

_BRACKETS = {  # by the token that each becomes; square ones only as a whole paragraph, since `\[` also escapes a `[`
    "math_inline": re.compile(r"\\\((.+?)\\\)", re.DOTALL),
    "math_inline_double": re.compile(r"\A\\\[\s(.+)\s\\\]\Z", re.DOTALL),
}


def maths_plugin(parser: MarkdownIt) -> None:
    """A dollar with a space inside it or a digit outside is no formula, so “$5 and $6” stays as it is."""
    dollarmath_plugin(
        parser, allow_space=False, allow_digits=False, allow_labels=False, double_inline=True, renderer=_mathml
    )
    parser.inline.ruler.before("math_inline", "currency", _currency)
    parser.inline.ruler.before("escape", "math_brackets", _brackets)


def _mathml(latex: str, options: Mapping[str, bool]) -> str:
    known = latex.replace("{aligned}", "{align*}")  # the library knows only the second
    try:
        formula = convert_to_element(known, display="block" if options["display_mode"] else "inline")
    except Exception:  # its errors share no base class
        return f"<code>{escape(latex)}</code>"
    for element in formula.iter():
        element.attrib.pop("href", None)
    # The library writes symbols as entities, and its own `convert` would unescape the team's `<` along with them.
    return re.sub(r"&amp;(#x[0-9A-Fa-f]+;)", r"&\1", tostring(formula, encoding="unicode"))


def _currency(state: StateInline, silent: bool) -> bool:
    """The dollar of R$ or US$ opens no formula."""
    if state.src[state.pos] != "$" or not state.src[max(state.pos - 1, 0)].isupper():
        return False
    state.pending += "" if silent else "$"
    state.pos += 1
    return True


def _brackets(state: StateInline, silent: bool) -> bool:
    for kind, pattern in _BRACKETS.items():
        if match := pattern.match(state.src, state.pos, state.posMax):
            if not silent:
                state.push(kind, "math", 0).content = match[1]
            state.pos = match.end()
            return True
    return False
