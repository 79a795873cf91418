"""The error that a user can fix."""


class UserError(Exception):
    """Says what is wrong, where, and the fix. The command line prints it with no traceback and exits with status 2."""
