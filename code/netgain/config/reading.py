"""The `data` keys that say how a file is read."""

import codecs
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, field_validator

from netgain.config.section import Section

Values = Annotated[tuple[str, ...], BeforeValidator(lambda value: (value,) if isinstance(value, str) else value)]


class ReadingConfig(Section):
    path: str | None = None
    """The table: a path from this folder, or a URL."""
    digest: str | None = None
    """The digest that `netgain inspect` prints. A table with other content is refused."""
    sheet: str | None = None
    """The sheet of a workbook, or the file in a zip archive."""
    encoding: str | None = None
    """The text encoding, such as `cp1250`. UTF-8, UTF-16 and Windows-1252 are recognized without it."""
    separator: str | None = None
    """What separates the fields: one character, `tab` or `space`. Recognized if absent."""
    skip: int | None = Field(default=None, ge=0)
    """How many lines stand above the table. Recognized if absent."""
    header: bool | None = None
    """Whether the table's first row holds the column names. Recognized if absent."""
    footer: int | None = Field(default=None, ge=0)
    """How many rows at the end are totals or remarks. Recognized if absent."""
    columns: tuple[str, ...] | None = None
    """Column names, for a file that has none. Otherwise they are `column_1`, `column_2` and so on."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark, which settles what `1,234` and `1.234` mean."""
    day_first: bool | None = None
    """Whether `01/02/2024` is 1 February, where no other date of the column tells."""
    year_first: bool | None = None
    """Whether `24/01/15` is in 2024, where no other date of the column tells."""
    last_year: dict[str, Annotated[int, Field(ge=1800, le=2200)]] = {}
    """The latest year that a column's two-digit years stand for, as `column: 2025`."""
    missing: tuple[str, ...] = ()
    """Further values that mean missing, such as `-200`."""
    missing_in: dict[str, Values] = {}
    """Values that mean missing in one column only, as `column: [values]`."""
    types: dict[str, Literal["number", "category", "date", "time", "duration", "text"]] = {}
    """A column's type, where its values would suggest another. A `text` is always encoded, word by word."""
    match_case: dict[str, bool] = {}
    """Whether spellings such as `Cm7` and `CM7` are different levels or classes, as `column: true`."""
    any_scale: tuple[str, ...] = ()
    """Columns whose new rows are predicted even if they are many times larger or smaller than in training."""

    @field_validator("encoding")
    @classmethod
    def _is_known(cls, encoding: str | None) -> str | None:
        try:
            return encoding and codecs.lookup(encoding).name
        except LookupError:
            raise ValueError("this is no known encoding; examples are utf-8, cp1252 and shift_jis") from None

    @field_validator("separator")
    @classmethod
    def _is_one_character(cls, separator: str | None) -> str | None:
        if separator is None:
            return None
        separator = {"tab": "\t", "\\t": "\t", "space": " "}.get(separator, separator)
        if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
            raise ValueError("the separator is one ASCII character, `tab` or `space`")
        return separator

    def for_another_file(self) -> Self:
        """Keep what describes the values, and forget what describes the layout of the file in `path`."""
        return self.model_copy(update=dict.fromkeys(("path", "digest", "sheet", "skip", "header", "footer")))
