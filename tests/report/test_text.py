from html.parser import HTMLParser

import markdown
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from netgain.report.text import code, decimals, environment, escape, listing, number, one_line, table

PIECES = [
    *"<>|$*_`\\[]()#!&~^=+-:.{}1aé \n",
    "<b>",
    "{{ x }}",
    "--8<--",
    "=1+1",
    "&amp;",
    ":smile:",
    "http://a.b",
    "1. ",
    "<1@b.c>",
    "&lt",
]
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join).filter(str.strip)
EXTENSIONS = [
    "tables",
    "attr_list",
    "admonition",
    *(f"pymdownx.{name}" for name in ("snippets", "arithmatex", "mark", "emoji", "keys")),
]
RENDERERS = [MarkdownIt("commonmark").enable("table").render, markdown.Markdown(extensions=EXTENSIONS).convert]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("render", RENDERERS)
@settings(derandomize=True, max_examples=200, deadline=None)
@given(texts)
@example('--8<-- "secret.txt"')
def test_any_text_stays_text_in_a_paragraph_and_in_a_table(render, text):
    paragraph = Page(render(str(escape(text))))
    assert (paragraph.tags, paragraph.text.strip()) == ({"p"}, one_line(text))
    cell = Page(render(str(table(["h"], [[code(text)]]))))
    assert cell.tags <= {"table", "thead", "tbody", "tr", "th", "td", "code"}
    assert cell.text.strip().removeprefix("h").strip().strip("“”") == one_line(text)


def test_a_template_escapes_what_it_prints_once():
    template = environment().from_string("{% macro m(x) %}*{{ x }}*{% endmacro %}{{ m(a) }} {{ listing([a, a]) }}")
    assert template.render(a="<|") == r"*&lt;\|* &lt;\| and &lt;\|"


@pytest.mark.parametrize("text", ["<=50K", "a > b", "R&D", "Q & A", "capital_gain", "-0.5", "under 5 (or < 6)"])
def test_ordinary_text_is_left_as_it_is(text):
    assert escape(text) == text


def test_numbers_follow_their_uncertainty():
    assert [decimals(value) for value in (0.0012, 0.007, 0.12, 3.2, 480)] == [4, 3, 2, 1, 0]
    assert [number(value) for value in (1234567.8, 0.0012345, 0, 2.5, None)] == [
        "1,234,568",
        "0.00123",
        "0",
        "2.5",
        "–",
    ]
    assert (number(-0.0001, 2), number(0.25, 2, signed=True)) == ("0.00", "+0.25")


def test_a_long_listing_is_cut_with_a_count():
    assert listing("abcde", most=3) == "a, b and 3 more"
