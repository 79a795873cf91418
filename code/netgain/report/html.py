"""A Markdown report as one self-contained HTML file."""

import base64
import mimetypes
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

from jinja2 import Environment, FileSystemLoader
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.admon import admon_plugin

from netgain.report.language import LOCALES, _, current
from netgain.report.maths import maths_plugin
from netgain.report.text import TEMPLATES


def to_html(markdown: str, images: Mapping[str, Path]) -> str:
    """`markdown` has no front matter. `images` maps each link in it to the file that is embedded in its place."""
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").use(admon_plugin).use(maths_plugin)
    tokens = parser.parse(markdown)
    title, contents = _("Report"), []
    for token, following in pairwise(tokens):
        if token.type == "heading_open" and token.tag == "h1":
            title = _plain(following)
        elif token.type == "heading_open" and token.tag == "h2":
            contents.append(_plain(following))
            token.attrSet("id", f"section-{len(contents)}")
        for child in following.children or ():
            if child.type == "image" and (path := images.get(unquote(str(child.attrs["src"])))):
                encoded = base64.b64encode(path.read_bytes()).decode()
                child.attrSet("src", f"data:{mimetypes.guess_type(path)[0]};base64,{encoded}")
    body = parser.renderer.render(tokens, parser.options, {})
    body = body.replace("<table>", '<div class="scroll" tabindex="0"><table>').replace("</table>", "</table></div>")
    opening, heading, rest = body.partition("<h2 ")
    page = Environment(loader=FileSystemLoader(TEMPLATES), autoescape=True).get_template("page.html.j2")
    parts = {"title": title, "opening": Markup(opening), "contents": contents, "rest": Markup(heading + rest)}
    return page.render(parts, language=LOCALES[current()].replace("_", "-"), contents_title=_("Contents")) + "\n"


def _plain(inline: Token) -> str:
    return "".join(child.content for child in inline.children or ())
