import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from netgain.base.errors import UserError
from netgain.config.reading import ReadingConfig
from netgain.data.reading import read_table
from netgain.data.source import MissingTable, locate

TABLE = b"a,b\n1,x\n2,y\n"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        self.send_response(404 if "absent" in self.path else 200)
        self.send_header("Content-Type", "text/html" if "page" in self.path else "text/csv")
        self.send_header("Content-Length", str({"/cut.csv": 999, "/huge.csv": 10**10}.get(self.path, len(TABLE))))
        self.end_headers()
        self.wfile.write(TABLE)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("NETGAIN_DATA", raising=False)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_url_is_fetched_once_and_checked(server, tmp_path):
    url = f"{server.url}/my%20table.csv?raw=1"
    table = read_table(url, ReadingConfig(path=url), root=tmp_path)
    assert (table.name, table.cells.shape) == ("my table.csv", (2, 2))
    read_table(url, ReadingConfig(path=url, digest=table.digest), root=tmp_path)
    with pytest.raises(UserError, match=r"Delete .*my table\.csv to download it again"):
        read_table(url, ReadingConfig(path=url, digest="0" * 32), root=tmp_path)
    assert len(server.requests) == 1


def test_addresses_with_one_file_name_do_not_share_a_copy(server, tmp_path):
    assert locate(f"{server.url}/a/data.csv", tmp_path) != locate(f"{server.url}/b/data.csv", tmp_path)


def test_the_data_folder_comes_first(server, tmp_path, monkeypatch):
    monkeypatch.setenv("NETGAIN_DATA", str(tmp_path))
    (tmp_path / "t.csv").write_bytes(TABLE)
    assert locate(f"{server.url}/t.csv", tmp_path) == tmp_path / "t.csv"
    assert server.requests == []


@pytest.mark.parametrize(
    ("name", "message"),
    [("absent", "404"), ("page", "web page"), ("cut", "as cut.csv in a folder.*NETGAIN_DATA"), ("huge", "1,000 MB")],
)
def test_a_failed_download_is_explained_and_not_kept(server, tmp_path, name, message):
    with pytest.raises(UserError, match=message):
        locate(f"{server.url}/{name}.csv", tmp_path)
    assert not any(path.is_file() for path in tmp_path.rglob("*"))


def test_an_absent_file_is_named(tmp_path):
    with pytest.raises(MissingTable, match=r"no file .*gone\.csv"):
        locate("gone.csv", tmp_path)


def test_locating_imports_nothing_heavy():
    code = "import sys, netgain.data.source; print(*{'numpy', 'pandas', 'pooch'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip() == b""
