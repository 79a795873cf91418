"""What the text in each column means: numbers, dates, times of day, durations or levels."""

from netgain.data.columns.inference import infer_schema
from netgain.data.columns.schema import Column, Schema
from netgain.data.columns.text import find_column, fold, match_column

__all__ = ["Column", "Schema", "find_column", "fold", "infer_schema", "match_column"]
