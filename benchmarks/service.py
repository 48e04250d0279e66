"""Load on a `phraseme serve` that this module starts on loopback."""

import asyncio
import json
import socket
import subprocess
import sys
import time
from itertools import cycle

import psutil

CLIENTS = 16


async def _client(port, bodies, deadline):
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    statuses = []
    while time.monotonic() < deadline:
        body = next(bodies)
        head = "POST /tag HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n"
        writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)
        reply = (await reader.readuntil(b"\r\n\r\n")).lower()
        await reader.readexactly(int(reply.partition(b"content-length:")[2].split()[0]))
        statuses.append(int(reply.split()[1]))
    writer.close()
    return statuses


async def _load(port, bodies, seconds):
    deadline = time.monotonic() + seconds
    clients = await asyncio.gather(*(_client(port, bodies, deadline) for _ in range(CLIENTS)))
    return [status for statuses in clients for status in statuses]


def measure(language, texts, seconds):
    """Requests a second, errors, and the server's megabytes after each third of the time."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "phraseme", "serve", f"--lang={language}", f"--port={port}"]
    bodies = cycle([json.dumps({"text": text}).encode() for text in texts])
    statuses, memory = [], []
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            next(line for line in server.stderr if "running on" in line)
            for _ in range(3):
                statuses += asyncio.run(_load(port, bodies, seconds / 3))
                memory.append(round(psutil.Process(server.pid).memory_info().rss / 1e6))
        finally:
            server.terminate()
    return len(statuses) / seconds, sum(status != 200 for status in statuses), memory
