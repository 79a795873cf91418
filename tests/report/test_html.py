import html
import re

import pytest

from netgain.report.html import to_html
from netgain.report.text import code, escape


def body(markdown):
    return to_html(markdown, {}).partition("<main>")[2].partition("<nav")[0].strip()


def words(page):
    return html.unescape(re.sub(r"<[^>]*>", "", page))


def test_an_admonition_holds_its_title_and_its_markdown():
    page = body('Before.\n!!! warning "Mind this"\n    One **bold** $x$.\n\n    Two.\n\nAfter.')
    assert re.search(
        r'class="admonition warning">.*Mind this.*<strong>.*<math.*Two\.</p>\s*</div>\s*<p>After', page, re.S
    )


@pytest.mark.parametrize(
    ("markdown", "display"),
    [
        (r"So $\frac{a_1}{b_1}$.", "inline"),
        (r"So \( \frac{a_1}{b_1} \).", "inline"),
        (r"R$5 a row ($\frac{a_1}{b_1}$)", "inline"),
        ("So:\n$$\n\\frac{a_1}{b_1}\n$$", "block"),
        (r"$$\frac{a_1}{b_1}$$", "block"),
        ("\\[\n\\frac{a_1}{b_1}\n\\]", "block"),
    ],
)
def test_maths_becomes_mathml(markdown, display):
    assert re.search(rf'<math [^>]*display="{display}"><mrow><mfrac>', body(markdown))


@pytest.mark.parametrize(
    "prices", ["$5 and $6", "from $5 to $6.", "$5/$6", "R$ 5 e R$ 6", "US$/kg e R$/kg", "5$ or 6$"]
)
def test_prices_are_no_maths(prices):
    assert body(prices) == f"<p>{prices}</p>"


@pytest.mark.parametrize("text", ["$x$", "$$x$$", r"\(x\)", r"\[ x \]", r"[ x \]", "!!! note", "??? note", "a$"])
def test_a_tables_text_stays_text(text):
    assert words(body(escape(text))) == text
    page = body(f"{code(text)} {escape(text)} {code(text)} {escape(text)}")
    assert (words(page).count(text), "<math" in page) == (4, False)


def test_aligned_equations_get_a_row_each():
    assert body(r"$$\begin{aligned} a &= b \\ c &= d \end{aligned}$$").count("<mtr>") == 2


def test_a_formula_holds_no_html_and_a_broken_one_shows_its_source():
    page = body(r"$a < b \text{<b>c</b>} \href{http://example.org}{d}$ and $\left( x^$")
    assert not re.search("<b>|href", page)
    assert "a<b<b>c</b>d" in words(page)
    assert r"<code>\left( x^</code>" in page
