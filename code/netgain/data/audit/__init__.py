"""Checks on the table. Each is a small function that returns findings, and only training rows decide anything."""

from netgain.data.audit.columns import useless_columns

__all__ = ["useless_columns"]
