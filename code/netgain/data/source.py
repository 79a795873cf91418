"""Finding a table's file, and downloading it if need be. Nothing heavy is imported: every run calls this."""

import os
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from netgain.base.errors import UserError
from netgain.base.files import text_digest
from netgain.data.limits import check_bytes

if TYPE_CHECKING:
    from requests import Response

TIMEOUT_SECONDS = 30


class MissingTable(UserError):
    """The file is not there, and cannot be downloaded."""


def is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def file_name(source: str) -> str:
    if not is_url(source):
        return Path(source).name
    try:
        return PurePosixPath(unquote(urlsplit(source).path).replace("\\", "/")).name.lstrip(".") or "table"
    except ValueError as error:
        raise UserError(f"{source} is not a valid URL: {error}.") from None


def locate(source: str, root: Path) -> Path:
    """The local file for a path from `root`, or for a URL."""
    if is_url(source):
        return _local_copy(source)
    path = root / os.path.expanduser(source)  # noqa: PTH111 (Path.expanduser raises on Excel's `~$name`)
    if path.is_dir():
        raise MissingTable(f"{path} is a folder. Name the table's file in it.")
    if not path.is_file():
        raise MissingTable(f"There is no file {path}. A path in a config starts from the config's folder.")
    return path


def _local_copy(url: str) -> Path:
    name = file_name(url)
    folder = os.environ.get("NETGAIN_DATA")
    if folder and (own := Path(folder).expanduser() / name).is_file():
        return own
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "netgain"
    cached = cache / text_digest(url)[:16] / name  # many addresses end in `data.csv`
    if not cached.is_file():
        _download(url, cached)
    return cached


def _download(url: str, path: Path) -> None:
    import pooch

    pooch.get_logger().setLevel("WARNING")
    downloader = pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS, chunk_size=1 << 20, hooks={"response": _check_response})
    try:
        # Hosts change line ends and compression, so `data.digest` checks the parsed table and not these bytes.
        pooch.retrieve(url, known_hash=None, fname=path.name, path=path.parent, downloader=downloader)
    except (OSError, ValueError) as error:
        response = getattr(error, "response", None)
        cause = type(error).__name__ if response is None else f"the server answered {response.status_code}"
        raise MissingTable(
            f"Could not download {url} ({cause}). Get the file another way and save it as {path}, "
            f"or as {path.name} in a folder that the environment variable NETGAIN_DATA names."
        ) from None


def _check_response(response: "Response", **_: object) -> None:
    """Keep a login page or a huge file out of the cache."""
    if response.status_code != 200:
        return
    if response.headers.get("Content-Type", "").startswith("text/html"):
        raise MissingTable(f"{response.url} is a web page, not a table. Use the address of the raw file.")
    check_bytes(int(response.headers.get("Content-Length", 0)), response.url)
