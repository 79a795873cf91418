"""The largest table that is read. Each limit is checked before the memory for it is taken."""

from netgain.base.errors import UserError

MAX_ROWS = 2_000_000
MAX_COLUMNS = 5_000
MAX_CELLS = 50_000_000
MAX_BYTES = 1_000_000_000  # unpacked
_SPARE_LINES = 100  # the header, titles and footers are not rows


def check_bytes(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise UserError(
            f"{name} holds more than {MAX_BYTES / 1e6:,.0f} MB, the most that netgain reads. Use a sample of its rows."
        )


def check_shape(lines: int, columns: int, name: str) -> None:
    rows = lines - _SPARE_LINES
    if rows > MAX_ROWS:
        raise UserError(f"{name} has more than {MAX_ROWS:,} rows, the most that netgain reads. Use a sample of them.")
    if columns > MAX_COLUMNS:
        raise UserError(f"{name} has {columns:,} columns, and netgain reads at most {MAX_COLUMNS:,}. Remove some.")
    if rows * columns > MAX_CELLS:
        raise UserError(
            f"{name} has about {lines:,} rows of {columns:,} columns, and netgain reads at most {MAX_CELLS:,} cells. "
            f"Use a sample of up to {MAX_CELLS // columns:,} rows, or fewer columns."
        )
