"""The one reader for every command: from a file to a table of text."""

from netgain.data.columns import find_column, match_column
from netgain.data.reading.table import Table, read_table, table_from_frame

__all__ = ["Table", "find_column", "match_column", "read_table", "table_from_frame"]
