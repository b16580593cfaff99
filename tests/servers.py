"""Servers on free ports of this machine."""

import os
import socket
import subprocess
import threading
from contextlib import contextmanager

import uvicorn
from commands import command_line

from fairseq_gec.server.app import create_app
from fairseq_gec.server.gate import Access


@contextmanager
def serving(checker, **access):
    listener = socket.create_server(("127.0.0.1", 0))
    config = uvicorn.Config(create_app(checker, Access(**access)), lifespan="off", log_config=None)
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    try:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
    finally:
        server.should_exit = True
        thread.join(10)


@contextmanager
def serve_command(*arguments, env=None):
    """Its address, and a list that gets what it printed after that."""
    with subprocess.Popen(
        command_line("fairseq-gec", "serve", "--port", 0, *arguments),
        env=os.environ | (env or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ) as process:
        printed = []
        try:
            line = process.stdout.readline()
            assert line.startswith("Serving on"), line
            yield line.split()[-1].rstrip("/"), printed
        finally:
            process.terminate()
            printed += process.stdout
