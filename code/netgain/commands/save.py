"""`netgain save`: the trained models as one file."""

from pathlib import Path

from netgain.base.console import say
from netgain.config.study import Study
from netgain.serving.portable import write_file
from netgain.serving.predictor import open_predictor


def save(study: Study, file: Path) -> None:
    saved = write_file(open_predictor(study), file)
    say(f"Wrote {file} ({file.stat().st_size / 1e6:.1f} MB), for netgain.load or `netgain predict --config`.")
    for note in (*saved.contents, *saved.doubts):
        say(f"  {note}")
