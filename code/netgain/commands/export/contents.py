"""Everything that the hand-in folder holds."""

import json
import re
from collections.abc import Iterator
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any
from urllib.parse import quote

import yaml

from netgain.base.errors import UserError
from netgain.base.files import write_bytes, write_text
from netgain.commands.export.inputs import Inputs, Key
from netgain.commands.hand_in import LEDGER, NOTES, REQUIREMENTS, gitignore, netgain_files, output_section, requirements
from netgain.commands.wheel import STAGE_FILES, STARTER_FILES, build_wheel
from netgain.config.loading import load_study
from netgain.config.schema import Config
from netgain.config.study import Study
from netgain.config.yaml_file import Document
from netgain.report.document import note_images, render_html, render_markdown
from netgain.report.figures import figures_for
from netgain.report.notes import IMAGE, image_path, new_notes
from netgain.report.results import Results
from netgain.run.drafts import DRAFTS, draft_files


def assemble(study: Study, results: Results, inputs: Inputs, repo: Path, place: Path, folder: Path) -> None:
    """Fill an empty `folder`, which is to move to `place`.

    Its report is rendered by its own config, so that a run there changes nothing.
    """
    notes, images = _notes(study, results)
    wheel = build_wheel()
    texts = {
        "config.yaml": _config(study, inputs, output_section(repo, place)),
        NOTES: notes,
        "results.json": results.to_json(),
        REQUIREMENTS: requirements(study, wheel),
        ".gitignore": gitignore(inputs.copies),
    }
    figures = [figure.file_name for figure in figures_for(results.pipeline.task.kind)]
    copies = {LEDGER: study.ledger_path} | {f"figures/{name}": study.figures_folder / name for name in figures}
    copies |= {f"code/{name}": study.code_file(name) for name in (*STAGE_FILES, *STARTER_FILES)}
    drafts = [path.with_suffix(suffix) for path in draft_files(study) for suffix in (".json", ".npz")]
    copies |= {f"{DRAFTS}/{path.name}": path for path in drafts if path.is_file()}
    contents = netgain_files(repo, place, wheel) | {name: text.encode() for name, text in texts.items()}
    contents |= {name: path.read_bytes() for name, path in copies.items()}
    for name, path in (inputs.copies | images).items():
        if contents.setdefault(name, content := path.read_bytes()) != content:
            raise UserError(f"The hand-in folder needs the name {name} for a file of its own. Rename the team's file.")
    for name, content in contents.items():
        write_bytes(folder / name, content)

    exported = load_study(folder)
    for name, path in note_images(results, exported).items():
        write_bytes(exported.figures_folder / name, path.read_bytes())
    write_text(folder / "index.md", render_markdown(results, exported))
    write_text(folder / "report.html", render_html(results, exported, exported.figures_folder))


def _notes(study: Study, results: Results) -> tuple[str, dict[str, Path]]:
    """The notes' text, and the images that must lie beside it."""
    if not study.notes_path.exists():
        return new_notes(results.pipeline.identity.name, results.pipeline.task.target, study.config.report.language), {}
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


def _config(study: Study, inputs: Inputs, output: dict[str, str]) -> str:
    """The user's own text, comments and all, with new paths and a new `output` section."""
    # A grader has no way to the team's cluster, and it changes no result.
    wanted = study.config.model_dump(mode="json", exclude_unset=True, exclude={"output", "scheduler"})
    for key, value in inputs.keys.items():
        reduce(getitem, key[:-1], wanted)[key[-1]] = value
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


def _edit(text: str, keys: dict[Key, str]) -> str:
    """Replace these keys' values, and cut out the `output` and `scheduler` keys."""
    spans = []
    for key, start, value in _entries(yaml.compose(text, Loader=yaml.BaseLoader)):
        if key in (("output",), ("scheduler",)):
            last = value.value[-1][1] if isinstance(value, yaml.MappingNode) and not value.flow_style else value
            spans.append((start, (text + "\n").index("\n", last.end_mark.index) + 1, ""))
        elif (new := keys.get(key, value.value)) != value.value:
            spans.append((value.start_mark.index, value.end_mark.index, json.dumps(new, ensure_ascii=False)))
    for start, end, replacement in reversed(spans):
        text = text[:start] + replacement + text[end:]
    return text.rstrip("\n") + "\n"


def _entries(node: yaml.Node | None, above: Key = ()) -> Iterator[tuple[Key, int, yaml.Node]]:
    """Every key at any depth, where it starts in the text, and its value."""
    for name, value in node.value if isinstance(node, yaml.MappingNode) else []:
        yield (*above, name.value), name.start_mark.index, value
        yield from _entries(value, (*above, name.value))


def _dump(values: dict[str, Any]) -> str:
    return yaml.safe_dump(values, sort_keys=False, allow_unicode=True)
