"""Moving the assembled folder into the repository: all of it, or nothing if that would lose someone's work."""

from dataclasses import replace
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from netgain import stamps
from netgain.commands.export.contents import LEDGER, MANIFEST
from netgain.config.loading import load_study
from netgain.errors import UserError
from netgain.evaluation.ledger import read_ledger
from netgain.files import file_digest, write_bytes, write_text
from netgain.phrases import listed
from netgain.record import Record
from netgain.results.ledger import Ledger
from netgain.study import Study


class Manifest(Record):
    """What the last export wrote."""

    format: Literal[1] = 1
    files: dict[str, str]  # a path in the folder, and its digest


def deliver(assembled: Path, folder: Path, study: Study) -> int:
    """Return how many files were written or removed."""
    paths = sorted(path for path in assembled.rglob("*") if path.is_file())
    new = {path.relative_to(assembled).as_posix(): file_digest(path) for path in paths}
    last = _read_manifest(folder)
    there = {name: file_digest(folder / name) for name in new | last if (folder / name).is_file()}
    changing = [name for name in new if there.get(name) != new[name]]

    _keep_looks(folder, study)
    published = _published(study) | _published(replace(load_study(assembled), root=folder))
    edited = [
        name
        for name in changing
        if name in there and name != LEDGER and there[name] != last.get(name)
        if ((folder / name).resolve(), there[name]) not in published
    ]
    if edited:
        raise UserError(
            f"Nothing was exported, as it would overwrite what was {'edited' if last else 'already'} in {folder}: "
            f"{listed(edited, 10)}. Copy what you want to keep into this study, delete those files there, and export "
            "again." + (" Or work on in that folder, with `make`." if last else "")
        )

    stale = [name for name in last if name not in new and there.get(name) == last[name]]
    for name in changing:
        write_bytes(folder / name, (assembled / name).read_bytes())
    for name in stale:
        (folder / name).unlink()
    write_text(folder / MANIFEST, Manifest(files=new).model_dump_json(indent=1) + "\n")
    return len(changing) + len(stale)


def _read_manifest(folder: Path) -> dict[str, str]:
    """Without a readable one, every file that differs counts as edited."""
    try:
        files = Manifest.model_validate_json((folder / MANIFEST).read_bytes()).files
    except (FileNotFoundError, ValidationError):
        return {}
    return {
        name: digest for name, digest in files.items() if (folder / name).resolve().is_relative_to(folder.resolve())
    }


def _published(study: Study) -> set[tuple[Path, str]]:
    """The report files that a run wrote, with their digests then. To replace those loses nothing."""
    stamp = stamps.read_stamp(study, "07")
    return {((study.root / path).resolve(), digest) for path, digest in stamp.outputs.items()} if stamp else set()


def _keep_looks(folder: Path, study: Study) -> None:
    """A ledger is only ever replaced by one that holds all that it holds."""
    output = study.config.output.model_copy(update={"ledger": str(folder / LEDGER)})
    theirs = read_ledger(replace(study, config=study.config.model_copy(update={"output": output})))
    if not _entries(theirs) <= _entries(read_ledger(study)):
        raise UserError(
            f"Nothing was exported: {folder / LEDGER} records a look or a criterion that this study's ledger lacks, "
            f"and none may be lost. Work on in that folder, or add its entries to {study.ledger_path} and run again."
        )


def _entries(ledger: Ledger) -> set[str]:
    entries = set()
    for table in ledger.tables:
        entries |= {stated.model_dump_json(exclude={"trained"}) for stated in table.criteria}
        entries |= {look.model_dump_json(exclude={"outcomes"}) for look in table.looks}
        entries |= {outcome.model_dump_json() for look in table.looks for outcome in look.outcomes}
    return entries
