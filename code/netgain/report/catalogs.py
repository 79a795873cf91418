"""Keeps the catalogs in step with the code.

`python -m netgain.report.catalogs [NAME ...]` adds new messages, removes unused ones, and lists those to translate.
"""

import io
import sys
from fnmatch import fnmatch
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

from netgain.report.language import CATALOGS

# Each catalog's files, as paths from this folder. A file belongs to the first catalog that matches it.
SOURCES = {
    "facts": ("sentences.py", "*/facts_*", "*/leaks.*", "*/4_drafts.*", "*/5_looks.*"),
    "figures": ("figures/*", "style.py", "cells.py", "html.py", "notes.py", "checklist.py", "publish.py", "*/page.*"),
    "report": ("*",),
}
_JINJA = {"silent": "false", "trimmed": "true", "newstyle_gettext": "true", "extensions": "jinja2.ext.do"}


def in_the_code(name: str) -> Catalog:
    folder, catalog = CATALOGS.parent, Catalog()
    for path in sorted([*folder.rglob("*.py"), *folder.rglob("*.j2")]):
        relative = path.relative_to(folder).as_posix()
        if name == next(key for key, patterns in SOURCES.items() if any(fnmatch(relative, p) for p in patterns)):
            method, options = ("python", {}) if path.suffix == ".py" else ("jinja2.ext:babel_extract", _JINJA)
            for _line, message, _comments, context in extract_from_file(method, path, options=options):
                catalog.add(message, context=context)
    return catalog


def read(path: Path) -> Catalog:
    return read_po(io.BytesIO(path.read_bytes()), abort_invalid=True)


def update(path: Path) -> None:
    catalog = read(path)
    catalog.update(in_the_code(path.stem), no_fuzzy_matching=True, update_creation_date=False)
    with path.open("wb") as file:
        write_po(file, catalog, width=120, ignore_obsolete=True)
    for message in catalog:
        if message.id and not all(message.string if isinstance(message.string, tuple | list) else [message.string]):
            print(f"{path.name}: {message.id}")


if __name__ == "__main__":
    for catalog_path in sorted(CATALOGS.glob("*/*.po")):
        if catalog_path.stem in (sys.argv[1:] or SOURCES):
            update(catalog_path)
