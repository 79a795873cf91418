"""The team's own words: a Markdown file with a heading for each place in the report where they go."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from netgain.base.errors import UserError
from netgain.base.files import write_text
from netgain.config.yaml_file import Document
from netgain.report.language import LOCALES, N_, _, using

# A key, its heading in the notes, and the prompt that a new file shows under it.
Headings = Mapping[str, tuple[str, str]]
HEADINGS: Headings = {
    "fixes": (
        N_("Fixes from the EDA's grading"),
        N_("What did the grading ask for, and what did you change? Or say: none."),
    ),
    "0": (N_("0. Starting point"), N_("What is one row? Why this metric, and why is this margin worth having?")),
    "1": (N_("1. Baselines"), N_("What do the baselines tell you about the problem?")),
    "2": (N_("2. The network"), N_("Anything to add about the architecture or the loss?")),
    "3": (N_("3. Training"), N_("What do you see in the curves?")),
    "4": (N_("4. Regularization and hyperparameters"), N_("What mattered, and what surprised you?")),
    "5": (N_("5. Test evaluation"), N_("Why these error costs? Did the test rows help you to choose anything?")),
    "6": (N_("6. Error analysis"), N_("From what you know of the subject, why does the network fail where it does?")),
    "affected": (
        N_("Who an error affects"),
        N_("Who bears each kind of error, and what should this model not be used for?"),
    ),
    "7": (N_("7. Conclusion"), N_("Was the network worth it to you? What would you do with more time?")),
    "competition": (
        N_("Competition"),
        N_("If you entered one: its link, your rank, and ![leaderboard](screenshot.png)"),
    ),
}

_FRONT_MATTER = re.compile(r"\A\s*---\n(.*?)\n---\n", re.DOTALL)
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
IMAGE = re.compile(r"!\[([^\]]*)\]\(<?(?!\w+://)([^)>\"]+?)>?(?: \"[^\"]*\")?\)")  # a local one: its text and path


@dataclass(frozen=True)
class Notes:
    sections: dict[str, str] = field(default_factory=dict)  # only those that hold something
    table: str | None = None
    target: str | None = None

    def describe(self, table: str, target: str) -> bool:
        return is_same_name(self.table, table) and (self.target or target).casefold() == target.casefold()


def is_same_name(named: str | None, table: str) -> bool:
    """`adult.csv.gz` and `data/Adult.xlsx` name the same table, and no name fits any."""
    stems = {re.sub(r"(\.[a-z]\w{0,6})+$", "", Path(name).name.casefold()) for name in (named or table, table)}
    return len(stems) == 1


def new_notes(table: str, target: str, language: str = "en") -> str:
    front = "".join(
        f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in (("table", table), ("target", target))
    )
    with using(language):
        prompts = "".join(f"\n## {_(heading)}\n\n<!-- {_(prompt)} -->\n" for heading, prompt in HEADINGS.values())
        advice = _("What you write under a heading goes into that part of the report. Comments like this do not.")
    return f"---\nformat: 1\n{front}---\n\n<!-- {advice} -->\n{prompts}"


def translate_blank_notes(path: Path, table: str, target: str, language: str) -> None:
    """Only a file that is exactly as netgain wrote it in another language. Any other is the team's, and stays."""
    if language == "en" and _text(path).isascii():  # spares an English run the catalogs
        return
    if _text(path) in [new_notes(table, target, other) for other in LOCALES if other != language]:
        write_text(path, new_notes(table, target, language))


def read_notes(path: Path, headings: Headings = HEADINGS) -> Notes:
    text = _text(path)
    match = _FRONT_MATTER.match(text)
    front = Document(str(path)).parse("\n" + match[1]) if match else {}
    if not isinstance(front, dict) or not all(isinstance(value, str) for value in front.values()):
        raise UserError(f"{path} must start with `table: NAME` between two lines of `---`, or with no such block.")
    if front.get("format", "1") != "1":
        raise UserError(f"{path} is not in format 1, the one that this netgain reads. Upgrade netgain.")
    sections = _split(_COMMENT.sub("", text[match.end() if match else 0 :]), headings)
    return Notes(sections, front.get("table"), front.get("target"))


def notes_files(path: Path) -> list[Path]:
    """The notes, and the images that they show."""
    return [path, *(image_path(path, link) for _alt, link in IMAGE.findall(_COMMENT.sub("", _text(path))))]


def images_in(sections: Mapping[str, str], notes_path: Path) -> dict[str, Path]:
    """By link."""
    images = {link: image_path(notes_path, link) for text in sections.values() for _alt, link in IMAGE.findall(text)}
    for link, path in images.items():
        if not path.is_file():
            raise UserError(f"{notes_path} shows the image {link}, but there is no {path}. Put it there.")
    return images


def image_path(notes_path: Path, link: str) -> Path:
    return notes_path.parent / unquote(link)


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig") if path.exists() else ""
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text. Save it again with that encoding.") from None


def _split(text: str, headings: Headings) -> dict[str, str]:
    """Nothing is dropped: a heading of the team's own becomes a subheading of the section that it stands in."""
    keys = {_letters(heading): key for key, (heading, _prompt) in headings.items()}
    translated = _keys_in_every_language() if headings is HEADINGS else {}
    lines: dict[str, list[str]] = {key: [] for key in headings}
    current, in_code = next(iter(headings)), False
    for line in text.splitlines():
        in_code ^= line.lstrip().startswith(("```", "~~~"))
        heading = None if in_code else re.fullmatch(r"#{1,3} +(.*)", line)
        if heading and _letters(heading[1]) in keys:
            current = keys[_letters(heading[1])]
        elif heading and _letters(heading[1]) in translated and not line.startswith("###"):
            current = translated[_letters(heading[1])]
        else:
            lines[current].append(f"#### {heading[1]}" if heading else line)
    return {key: body for key, section in lines.items() if (body := "\n".join(section).strip())}


def _keys_in_every_language() -> dict[str, str]:
    """So that notes stay whole when `report.language` changes, and may mix languages."""
    keys: dict[str, str] = {}
    for language in LOCALES:
        with using(language):
            keys |= {_letters(_(heading)): key for key, (heading, _prompt) in HEADINGS.items()}
    return keys


def _letters(heading: str) -> str:
    return re.sub(r"^step|^etapa|^passo|[\W\d_]", "", heading.casefold())
