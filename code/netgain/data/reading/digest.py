"""A digest of what a table says, not of how its file spells it."""

import hashlib
import json

import numpy as np
import pandas as pd

from netgain.config.reading import ReadingConfig
from netgain.data.columns import fold, infer_schema

LENGTH = 32


def content_digest(cells: pd.DataFrame, config: ReadingConfig) -> str:
    """Only JSON and little-endian arrays are hashed, so no library's version has a say."""
    spelling = ReadingConfig(decimal=config.decimal, day_first=config.day_first)
    digest = hashlib.sha256()
    for column in infer_schema(cells, spelling, strict=False, basic=True).columns:
        values, _ = column.parse(cells[column.name])
        levels = []
        if isinstance(values, pd.Categorical):
            values, in_order_of_appearance = pd.factorize(values)
            levels = [fold(level) for level in in_order_of_appearance.tolist()]
        missing = pd.isna(values)
        numbers = values[~missing].astype("<i8" if column.kind == "date" else "<f8") + 0  # -0.0 + 0 is 0.0
        digest.update(json.dumps([fold(column.name), column.kind, len(values), levels]).encode())
        digest.update(np.packbits(missing).tobytes() + numbers.tobytes())
    return digest.hexdigest()[:LENGTH]
