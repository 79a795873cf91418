"""Moving the assembled folder into the repository: all of it, or nothing if that would lose someone's work."""

from dataclasses import replace
from pathlib import Path

from netgain.base.errors import UserError
from netgain.base.files import file_digest, write_bytes
from netgain.base.phrases import listed
from netgain.commands.hand_in import LEDGER, Manifest, refuse_edited_library, remove_files
from netgain.commands.wheel import STAGE_FILES
from netgain.config.loading import load_study
from netgain.config.study import SCRIPTS, Study
from netgain.report.placeholder import is_placeholder
from netgain.report.publish import set_placeholder_aside
from netgain.results.ledger import Ledger
from netgain.run import stamps
from netgain.run.ledger import read_ledger


def deliver(assembled: Path, folder: Path, study: Study) -> int:
    """Return how many files were written or removed."""
    paths = sorted(path for path in assembled.rglob("*") if path.is_file())
    new = {path.relative_to(assembled).as_posix(): file_digest(path) for path in paths}
    manifest = Manifest.read(folder)
    last = manifest.files
    there = {name: file_digest(folder / name) for name in new | last if (folder / name).is_file()}
    changing = [name for name in new if there.get(name) != new[name]]

    _keep_looks(folder, study)
    refuse_edited_library(folder, manifest)
    published = _published(study) | _published(replace(load_study(assembled), root=folder))
    edited = [
        name
        for name in changing
        if name in there and name != LEDGER and there[name] != last.get(name)
        if ((folder / name).resolve(), there[name]) not in published
        if not (name == "index.md" and is_placeholder(folder / name))
    ]
    if edited:
        raise UserError(
            f"Nothing was exported, as it would overwrite what was {'edited' if last else 'already'} in {folder}: "
            f"{listed(edited, 10)}. Copy what you want to keep into this study, delete those files there, and export "
            "again." + (" Or work on in that folder, with `make`." if last else "")
        )

    stale = [name for name in last if name not in new and there.get(name) == last[name]]
    set_placeholder_aside(folder / "index.md", study)
    for name in changing:
        write_bytes(folder / name, (assembled / name).read_bytes())
    remove_files(folder, stale)
    own = [f"code/{name}" for name in STAGE_FILES if new[f"code/{name}"] != file_digest(SCRIPTS / name)]
    Manifest(files=new, edited_stages=tuple(own)).write(folder)
    return len(changing) + len(stale)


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
