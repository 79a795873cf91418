"""Reading, checking, splitting and encoding a table."""
