"""Time the server: one client, 50 clients beside the command, and its memory over many requests.

Usage: python scripts/time_server.py TEXT [REQUESTS]   (Ukrainian, a sentence a line, 12,000 lines)
"""

import asyncio
import json
import subprocess
import sys
import time
from itertools import batched, cycle, islice
from pathlib import Path
from statistics import median

import psutil

from fairseq_gec.text.files import read_lines

COMMAND = [sys.executable, "-m", "fairseq_gec"]
CLIENTS = 50


async def answers(port: int, path: str, bodies: list[dict], clients: int) -> list[tuple]:
    """Each answer with its seconds. An HTTP library would take a core of its own."""
    found, waiting = {}, enumerate(bodies)

    async def client() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        for number, body in waiting:
            data, started = json.dumps(body).encode(), time.perf_counter()
            head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
            writer.write(f"{head}Content-Length: {len(data)}\r\n\r\n".encode() + data)
            reply = await reader.readuntil(b"\r\n\r\n")
            assert b" 200 " in reply, reply
            content = await reader.readexactly(int(reply.split(b"content-length: ")[1].split()[0]))
            found[number] = json.loads(content)[0], time.perf_counter() - started
        writer.close()

    await asyncio.gather(*(client() for _ in range(clients)))
    return [found[number] for number in range(len(bodies))]


def ask(path: str, texts: list[str], clients: int) -> list[tuple]:
    return asyncio.run(answers(port, path, [{"texts": [each]} for each in texts], clients))


lines = list(read_lines(Path(sys.argv[1])))
groups = [" ".join(each) for each in batched(lines[:12000], 3, strict=False)]
of_fifty = [each for each in groups[2000:] if 45 <= len(each.split()) <= 55][:200]
paragraphs = groups[:2000]

started = time.perf_counter()
text = "\n\n".join(paragraphs)
run = subprocess.run([*COMMAND, "correct"], input=text, capture_output=True, text=True, check=True)
of_command, corrected = time.perf_counter() - started, run.stdout.rstrip("\n").split("\n\n")

with subprocess.Popen([*COMMAND, "serve", "--port=0"], stderr=subprocess.PIPE) as server:
    try:
        port = int(server.stderr.readline().split(b":")[-1].strip(b"/\n"))
        started = time.perf_counter()
        found = ask("/v1/correct", paragraphs, CLIENTS)
        share = of_command / (time.perf_counter() - started)
        same = sum(a["corrected"] == b for (a, _), b in zip(found, corrected, strict=True))
        print(
            f"{CLIENTS} clients: {share:.0%} of the command's throughput; {same} of 2000 the same"
        )
        seconds = median(each for _, each in ask("/v1/check", of_fifty, 1))
        print(f"50 words: {1000 * seconds:.0f} ms at the median", flush=True)
        requests = islice(cycle(lines), int(sys.argv[2]) if sys.argv[2:] else 0)
        for number, texts in enumerate(batched(requests, 20_000, strict=False), 1):
            ask("/v1/check", list(texts), CLIENTS)
            megabytes = psutil.Process(server.pid).memory_info().rss / 1e6
            print(f"after {20_000 * number} requests: {megabytes:.0f} MB", flush=True)
    finally:
        server.terminate()
