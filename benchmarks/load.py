"""For the benchmarks of the proxies: nginx as a fast service, wrk as its clients, and processes."""

import contextlib
import re
import signal
import socket
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from harness.services.process import reserve_port

HARNESS = [sys.executable, "-m", "harness"]
ITEM = '"id":7,"name":"A blue teapot","price":"19.90","tags":["kitchen","china"],"stock":12'
NGINX = """
daemon off; master_process off; pid {folder}/{port}.pid; error_log stderr;
events {{ worker_connections 4096; }}
http {{
  access_log off; keepalive_requests 10000000; default_type application/json;
  server {{
    listen 127.0.0.1:{port};
    location /plain {{ return 200 '{{{item}}}'; }}
    location /token {{ return 200 '{{{item},"token":"$request_id"}}'; }}
    location /file {{ root {folder}; default_type application/octet-stream; }}
  }}
}}
"""
_UNITS = {"us": 0.001, "ms": 1, "s": 1000}


@dataclass
class Served:
    url: str
    process: subprocess.Popen


def megabytes(pid, kind):
    """`kind` is VmRSS, or VmHWM for the peak."""
    return int(re.search(rf"{kind}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) // 1024


@contextlib.contextmanager
def running(argv_for, folder, end=signal.SIGKILL):
    """`argv_for(port)` is the command."""
    port, claim = reserve_port()
    argv = list(map(str, argv_for(port)))
    with claim, open(folder / f"{port}.log", "w") as log:
        process = subprocess.Popen(argv, cwd=folder, stdout=log, stderr=log)
    try:
        while True:
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            if process.poll() is not None:
                raise SystemExit((folder / f"{port}.log").read_text())
            time.sleep(0.05)
        yield Served(f"http://127.0.0.1:{port}", process)
    finally:
        process.send_signal(end)
        process.wait()


def nginx(folder):
    def argv(port):
        (folder / f"{port}.conf").write_text(NGINX.format(folder=folder, port=port, item=ITEM))
        return ["nginx", "-c", folder / f"{port}.conf"]

    return running(argv, folder)


@dataclass
class Load:
    per_second: float
    median_ms: float
    requests: int


def wrk(url, connections, seconds):
    argv = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "--latency", url]
    text = subprocess.check_output(argv, text=True)
    if "Non-2xx" in text or "Socket errors" in text:
        raise SystemExit(text)
    median = re.search(r"50%\s+([\d.]+)(\w+)", text)
    return Load(
        float(re.search(r"Requests/sec:\s+([\d.]+)", text)[1]),
        float(median[1]) * _UNITS[median[2]],
        int(re.search(r"(\d+) requests in", text)[1]),
    )
