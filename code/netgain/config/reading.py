"""The `data` keys that say how a file is read."""

from typing import Literal

from netgain.config.section import Section


class ReadingConfig(Section):
    path: str | None = None
    """The table: a path from this folder, or a URL."""
    digest: str | None = None
    """The digest that `netgain inspect` prints. A table with other content is refused."""
    sheet: str | None = None
    """The sheet of a workbook."""
    columns: tuple[str, ...] | None = None
    """Column names, for a file that has none."""
    missing: tuple[str, ...] = ()
    """Further values that mean missing, such as `-200`."""
    types: dict[str, Literal["number", "category", "date"]] = {}
    """A column's type, where its values would suggest another."""
