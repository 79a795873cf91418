"""The error that a user can fix."""


class UserError(Exception):
    """Says what is wrong, where, and the fix. The command line prints it with no traceback and exits with status 2."""

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows in place of the traceback."""
        return [f"netgain: {self}"]
