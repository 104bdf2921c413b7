"""A real `kgcache serve` on a free loopback port, for benchmarks and tests."""

import os
import re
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
        # The server picks the port: one probed here could be taken by another before this one binds it.
        self.home, self.port = home, 0
        variables = {
            f"KGCACHE_{key.upper()}": str(value) for key, value in (settings | {"home": home}).items()
        }
        self._log = tempfile.NamedTemporaryFile()  # noqa: SIM115 (it lives as long as the server)
        self.process = subprocess.Popen(
            [*command, *(() if "--port" in flags else ("--port", "0")), *flags],
            env=os.environ | variables,
            stdout=self._log,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    @property
    def log(self) -> str:
        # Opened anew, since a seek in the shared handle would move the server's writes.
        return Path(self._log.name).read_text(errors="replace")

    def __enter__(self) -> Self:
        """Wait until it is ready."""
        deadline = time.monotonic() + 120
        while self.process.poll() is None and time.monotonic() < deadline:
            if bound := re.search(r"running on http://\S+:(\d+) ", self.log):
                self.port = int(bound[1])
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
