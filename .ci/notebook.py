"""Runs the example notebook in a real kernel, with cells added that try to open the test rows by accident."""

from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient

UNDECIDED = """
import json, sys
!"{sys.executable}" -m netgain run --config listings
assert _exit_code == 0
assert study.run().draft
ledger = json.loads((study.folder / "docs/projects/ledger.json").read_bytes())
assert not any(table["looks"] for table in ledger["tables"])
"""
AFTERWARDS = """
import os, shutil
assert (draft.draft, result.draft, result.looks) == (True, False, 1)
assert result.network["first_loss_ok"] and result.network["memorized_ok"]
assert importance.importances_mean[X.columns.get_loc("description")] > 100
shutil.rmtree(study.folder)
assert netgain.load("listings.netgain").predict(new, "network").rent.corr(new.rent) > 0.5
assert "inline" in os.environ["MPLBACKEND"]
"""

notebook = nbformat.read(Path(__file__).parents[1] / "examples" / "listings.ipynb", as_version=4)
(first_look,) = (cell for cell in notebook.cells if "study.run(yes=True)" in cell.source)
notebook.cells.insert(notebook.cells.index(first_look), nbformat.v4.new_code_cell(UNDECIDED))
notebook.cells.append(nbformat.v4.new_code_cell(AFTERWARDS))
with TemporaryDirectory() as folder:
    NotebookClient(notebook, timeout=600).execute(cwd=folder)
assert sum("<iframe" in output.get("data", {}).get("text/html", "") for output in first_look.outputs) == 1
print("The example notebook ran.")
