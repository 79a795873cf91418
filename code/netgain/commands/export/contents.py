"""Everything that the hand-in folder holds."""

import json
import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

import yaml

from netgain.commands.export.inputs import Inputs, further_requirements
from netgain.config.loading import load_study
from netgain.config.schema import Config
from netgain.config.yaml_file import Document
from netgain.errors import UserError
from netgain.files import write_bytes, write_text
from netgain.fingerprint import LIBRARY, SCRIPTS, script_path
from netgain.report.document import note_images, render_html, render_markdown
from netgain.report.figures import figures_for
from netgain.report.notes import IMAGE, image_path, new_notes
from netgain.report.results import Results
from netgain.study import STAGE_NAMES, Study

WORKSPACE = "../../../.netgain"  # at the repository's root: MkDocs would publish anything under docs/
NOTES = "notes.txt"  # MkDocs would build a .md file as a page
LEDGER = "ledger.json"
MANIFEST = ".export.json"
CHECKOUT_TARGETS = ("new", "studies", "test", "bench", "install-dev")
HAND_IN_RULES = f"""\
# The environment and the artifacts stay out of docs/, in a folder that git ignores.
export PYTHONDONTWRITEBYTECODE := 1
install: {WORKSPACE}/.gitignore
{WORKSPACE}/.gitignore:
\t@mkdir -p $(@D) && echo '*' > $@
"""


def assemble(study: Study, results: Results, inputs: Inputs, folder: Path) -> None:
    """Fill an empty folder. Its report is rendered by its own config, so that a run there changes nothing."""
    notes, images = _notes(study, results)
    requirements = _project_file("requirements.txt")
    texts = {
        "config.yaml": _config(study, results, inputs),
        NOTES: notes,
        "results.json": results.to_json(),
        "Makefile": _makefile(),
        "requirements.txt": requirements + "".join(f"{pin}\n" for pin in further_requirements(study, requirements)),
        ".gitattributes": "# Files are compared by content, so a checkout must not change their line ends.\n* -text\n",
    }
    figures = [figure.file_name for figure in figures_for(results.pipeline.task.kind)]
    copies = (
        {LEDGER: study.ledger_path} | {f"figures/{name}": study.figures_folder / name for name in figures} | _code()
    )
    for name in (inputs.copies | images).keys() & {*texts, *copies}:
        raise UserError(f"The hand-in folder needs the name {name} for a file of its own. Rename the team's file.")
    for name, text in texts.items():
        write_text(folder / name, text)
    for name, path in (copies | inputs.copies | images).items():
        write_bytes(folder / name, path.read_bytes())

    exported = load_study(folder)
    for name, path in note_images(results, exported).items():
        write_bytes(exported.figures_folder / name, path.read_bytes())
    write_text(folder / "index.md", render_markdown(results, exported))
    write_text(folder / "report.html", render_html(results, exported, exported.figures_folder))
    write_text(folder / ".gitignore", _gitignore(folder))


def _code() -> dict[str, Path]:
    library = {
        f"code/netgain/{path.relative_to(LIBRARY).as_posix()}": path
        for path in LIBRARY.rglob("*")
        if path.suffix in (".py", ".j2", ".css") and path.parent != SCRIPTS
    }
    return library | {f"code/{script_path(stage).name}": script_path(stage) for stage in STAGE_NAMES}


def _project_file(name: str) -> str:
    """Among the scripts once installed from a wheel, and above them in a checkout or a hand-in folder."""
    path = SCRIPTS / name if (SCRIPTS / name).exists() else SCRIPTS.parent / name
    return path.read_text(encoding="utf-8").rstrip("\n") + "\n"


def _makefile() -> str:
    """The project's own, less the targets that need its checkout."""
    paragraphs = _project_file("Makefile").removesuffix(HAND_IN_RULES).strip().split("\n\n")
    text = "\n\n".join(paragraph for paragraph in paragraphs if paragraph.partition(":")[0] not in CHECKOUT_TARGETS)
    return re.sub(r"(?m)^VENV \?= .*", f"VENV ?= {WORKSPACE}/venv", text) + "\n\n" + HAND_IN_RULES


def _gitignore(folder: Path) -> str:
    lines = ["# A rule further up, such as data/ or *.csv, must not keep these out of a clone.", f"!/{MANIFEST}"]
    for path in sorted(folder.iterdir()):
        name = re.sub(r"([][*?\\ ])", r"\\\1", path.name)
        lines += [f"!/{name}", *([f"!/{name}/**"] if path.is_dir() else [])]
    return "\n".join([*lines, "", "__pycache__/", ".DS_Store", ".env"]) + "\n"


def _notes(study: Study, results: Results) -> tuple[str, dict[str, Path]]:
    """The notes' text, and the images that must lie beside it."""
    if not study.notes_path.exists():
        return new_notes(results.pipeline.identity.name, results.pipeline.task.target), {}
    images: dict[str, Path] = {}

    def relink(image: re.Match[str]) -> str:
        path = image_path(study.notes_path, image[2])
        if not path.is_file():  # such as the example in a prompt
            return image[0]
        name = f"images/{path.name}"
        name = name if images.get(name, path) == path else f"images/{len(images)}-{path.name}"
        images[name] = path
        return f"![{image[1]}]({quote(name)})"

    return IMAGE.sub(relink, study.notes_path.read_text(encoding="utf-8-sig")), images


def _config(study: Study, results: Results, inputs: Inputs) -> str:
    """The user's own text, comments and all, with new paths and a new `output` section."""
    output = {
        "artifacts": f"{WORKSPACE}/{results.task}",
        "figures": "figures",
        "report": ".",
        "ledger": LEDGER,
        "notes": NOTES,
        "snippets": inputs.snippets,
    }
    # A grader has no way to the team's cluster, and it changes no result.
    wanted = study.config.model_dump(mode="json", exclude_unset=True, exclude={"output", "scheduler"})
    for (section, key), value in inputs.keys.items():
        wanted[section][key] = value
    wanted["output"] = output

    path = study.root / "config.yaml"
    if path.is_file():
        try:
            edited = _edit(path.read_text(encoding="utf-8-sig"), inputs.keys) + "\n" + _dump({"output": output})
            values = Document(path.name).parse(edited)
            if Config.model_validate(values) == Config.model_validate(wanted):
                return edited
        except (UserError, ValueError, yaml.YAMLError):
            pass  # a layout that cannot be edited in place, such as one line of JSON, is written anew
    return _dump(wanted)


def _edit(text: str, keys: dict[tuple[str, str], str]) -> str:
    """Replace these keys' values, and cut out the `output` and `scheduler` keys."""
    spans = []
    root = yaml.compose(text, Loader=yaml.BaseLoader)
    for section, body in root.value if isinstance(root, yaml.MappingNode) else []:
        entries = body.value if isinstance(body, yaml.MappingNode) else []
        if section.value in ("output", "scheduler"):
            last = entries[-1][1] if entries and not body.flow_style else body
            spans.append((section.start_mark.index, (text + "\n").index("\n", last.end_mark.index) + 1, ""))
        for key, value in entries:
            if (new := keys.get((section.value, key.value), value.value)) != value.value:
                spans.append((value.start_mark.index, value.end_mark.index, json.dumps(new, ensure_ascii=False)))
    for start, end, replacement in reversed(spans):
        text = text[:start] + replacement + text[end:]
    return text.rstrip("\n") + "\n"


def _dump(values: dict[str, Any]) -> str:
    return yaml.safe_dump(values, sort_keys=False, allow_unicode=True)
