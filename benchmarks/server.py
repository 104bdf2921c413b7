"""A real `kgcache serve` on a free loopback port, for benchmarks and tests."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

KGCACHE = (str(Path(sys.executable).with_name("kgcache")),)


class Server:
    """`settings` are KGCACHE_* variables: `Server(home, "--workers", "2", token="secret")`."""

    def __init__(
        self, home: Path, *flags: str, command: Sequence[str] = (*KGCACHE, "serve"), **settings: object
    ) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port: int = probe.getsockname()[1]
        self.home, self.url = home, f"http://127.0.0.1:{self.port}"
        variables = {
            f"KGCACHE_{key.upper()}": str(value) for key, value in (settings | {"home": home}).items()
        }
        self._log = tempfile.TemporaryFile("a+")  # noqa: SIM115 (it lives as long as the server)
        self.process = subprocess.Popen(
            [*command, "--port", str(self.port), *flags],
            env=os.environ | variables,
            stdout=self._log,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )

    @property
    def log(self) -> str:
        self._log.seek(0)
        return self._log.read()

    def __enter__(self) -> Self:
        """Wait until it is ready."""
        deadline = time.monotonic() + 120
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), socket.create_connection(("127.0.0.1", self.port), 120) as connection:
                connection.sendall(b"GET /healthz HTTP/1.0\r\n\r\n")
                if connection.recv(1):
                    return self
            time.sleep(0.02)
        self.kill()
        raise RuntimeError(f"The server did not start:\n{self.log}")

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(30)
        self.kill()

    def kill(self) -> None:
        """`kill -9` the server and all its processes."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
