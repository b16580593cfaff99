import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from fairseq_gec import InputError
from fairseq_gec.preprocess import downloads

GOLD = b"S a b\nA 1 1|||M|||,|||REQUIRED|||-NONE-|||0\n"
VALID = "unlp:gec-only/valid"


@pytest.fixture
def server(monkeypatch, tmp_path):
    """Answers with each of its `replies` in turn: a body, and the length that it announces."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.paths.append(self.path)
            body, length = server.replies.pop(0) if server.replies else (b"", None)
            self.send_response(200 if length else 404)
            self.send_header("Content-Length", length or 0)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.paths, server.replies = [], []
        monkeypatch.setenv("FAIRSEQ_GEC_DATA", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("FAIRSEQ_GEC_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setitem(downloads._SHA256, VALID, hashlib.sha256(GOLD).hexdigest())
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_gold_is_downloaded_once_and_a_broken_transfer_is_tried_again(cli, server, tmp_path):
    server.replies += [(GOLD[:9], len(GOLD)), (GOLD, len(GOLD))]
    (tmp_path / "output").write_text("a , b\n")
    for _ in range(2):
        assert "100.00" in cli("score", tmp_path / "output", "--gold", VALID, "--metric", "m2").out
    assert server.paths == ["/unlp/gec-only/valid.m2"] * 2


@pytest.mark.parametrize(
    ("name", "reply", "cause"),
    [
        ("cc100:uk", (b"half", 100), "Cannot download .*/cc100/uk.txt.xz"),
        (VALID, (b"other", 5), "checksum"),
        (VALID, (b"", None), "404"),
        ("unlp:../secret", None, "Unknown data"),
    ],
)
def test_a_failed_download_leaves_no_file(server, tmp_path, name, reply, cause):
    server.replies += [reply] * 2
    with pytest.raises(InputError, match=cause):
        downloads.local_path(name)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_data_comes_from_a_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("FAIRSEQ_GEC_DATA", str(tmp_path))
    assert downloads.local_path("cc100:uk") == str(tmp_path / "cc100/uk.txt.xz")


def test_the_checksums_are_those_of_the_shared_tasks_files(shared):
    for name, digest in downloads._SHA256.items():
        data = (shared / f"{name.replace(':', '/')}.m2").read_bytes()
        assert hashlib.sha256(data).hexdigest() == digest
