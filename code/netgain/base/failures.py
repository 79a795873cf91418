"""One message for each failure that is no fault of netgain's, on the command line and in Python alike."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

from netgain.base.errors import UserError
from netgain.base.files import PARTIAL


@contextmanager
def as_user_errors() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise UserError(
            "Out of memory. Close other programs or lower `workers`, and run again: finished work is kept."
        ) from None
    except OSError as error:
        where = f" {str(error.filename).replace(PARTIAL, '')}" if error.filename else " a file"
        fix = "Free some space" if error.errno in (errno.ENOSPC, errno.EDQUOT) else "Check the path and its permissions"
        raise UserError(
            f"Cannot use{where}: {error.strerror or error}. {fix}, and run again: finished work is kept."
        ) from None
