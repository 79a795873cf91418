"""Telling the course template's `index.md` from a page that the team has written in. In doubt, it is the team's."""

import re
import shutil
import subprocess
from pathlib import Path

MAX_NOTICE_WORDS = 80
MAX_FORM_WORDS = 1_000

_NOT_PROSE = re.compile(r"\A\s*---\n.*?\n---\n|<!--.*?-->|^```.*?^```|^#[^\n]*|\]\([^)]*\)", re.DOTALL | re.MULTILINE)
_NOTICE = re.compile(
    r"placeholder|template|\bTO ?DO\b|\bTBD\b|replace|goes here|\byour\b|to be (written|done)|coming soon|lorem ipsum"
    r"|substitua|preencha|escreva|\bs(eu|ua)\b|em breve|em constru",
    re.IGNORECASE,
)
_BLANK_ROW = re.compile(r"^\s*\|[^|\n]*\|( *\|)+ *$", re.MULTILINE)  # a table's row with nothing after its label
_OWN_WORDS = re.compile(r"\d[.,]\d|\d ?%|\b(we|our|nós|noss[oa]s?|\w{2,}[aei]mos)\b", re.IGNORECASE)


def is_placeholder(page: Path) -> bool:
    """A short notice or a form left blank, with no figure and no "we" in it, and unchanged since git first saw it."""
    prose = _NOT_PROSE.sub("", page.read_text(encoding="utf-8-sig", errors="replace"))
    paragraphs = [paragraph for paragraph in re.split(r"\n\s*\n", prose) if re.search(r"\w", paragraph)]
    words = len(re.findall(r"\w+", prose))
    is_notice = words <= MAX_NOTICE_WORDS and all(_NOTICE.search(paragraph) for paragraph in paragraphs)
    is_form = words <= MAX_FORM_WORDS and len(_BLANK_ROW.findall(prose)) >= 2
    return (is_notice or is_form) and not _OWN_WORDS.search(prose) and not _was_changed(page)


def _was_changed(page: Path) -> bool:
    def git(*arguments: str) -> list[bytes]:
        command = ["git", "-C", str(page.parent), *arguments, "--", page.name]
        return subprocess.run(command, capture_output=True, check=False).stdout.splitlines()

    edits = ("--diff-filter=M", "--name-only")
    return bool(shutil.which("git") and (git("log", "--format=", *edits) or git("diff", *edits, "HEAD")))
