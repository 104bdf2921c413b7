"""256 agents at a third of capacity: alone, then beside builds, replaced policies, backups and large requests."""

import asyncio
import json
import multiprocessing
import os
import random
import re
import shutil
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import monotonic, perf_counter
from typing import Any

from benchmarks.harness import Connection, another_policy, arguments, recorded_steps, whole_step
from benchmarks.server import Server
from kgcache.lexicon import ENGLISH
from kgcache.policy.bundle import TIDY
from kgcache.store.folder import backup
from kgclient import Client

AGENTS = 256

Exchange = tuple[str, bytes, bytes]
"""A path, a body, and the reply that a serial run gave."""


async def agent(port: int, exchanges: list[Exchange], seed: int, pause: float, end: float) -> list[float]:
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    chance, times = random.Random(seed), []
    while monotonic() < end:
        await asyncio.sleep(chance.expovariate(1 / pause) if pause else 0)
        path, body, expected = chance.choice(exchanges)
        started = perf_counter()
        writer.write(
            b"POST %b HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%b"
            % (path.encode(), len(body), body)
        )
        head = await reader.readuntil(b"\r\n\r\n")
        reply = await reader.readexactly(int(re.findall(rb"content-length: (\d+)", head)[0]))
        times.append(perf_counter() - started)
        if reply != expected:
            raise RuntimeError(f"{path} answered otherwise than in the serial run: {reply[:300]!r}")
    writer.close()
    return times


async def crowd(port: int, exchanges: list[Exchange], pause: float, seconds: float) -> list[float]:
    end = monotonic() + seconds
    results = await asyncio.gather(*(agent(port, exchanges, seed, pause, end) for seed in range(AGENTS)))
    return [time for times in results for time in times]


def serial_run(port: int, steps: list[dict[str, Any]]) -> list[Exchange]:
    """Abstract every step, and play a quarter of the games under a policy name that will later be replaced."""
    serial, exchanges = Connection(port), []

    def ask(path: str, **fields: object) -> Any:
        body = json.dumps(fields).encode()
        exchanges.append((path, body, serial.post(path, body)))
        return json.loads(exchanges[-1][2])

    for step in steps:
        ask("/abstract/batch", texts=whole_step(step))
    for game in list(dict.fromkeys(step["game"] for step in steps))[::4]:
        policy, memory = "tidy", None
        for step in (step for step in steps if step["game"] == game):
            seen = {"observation": step["feedback"], "commands": step["commands"]}
            policy, memory = "moving", ask(f"/policies/{policy}/act", **seen, seed=0, memory=memory)["memory"]
    return exchanges


def disturb(home: Path, port: int, steps: list[dict[str, Any]], seconds: float) -> int:
    """Repeat without pause: a build, a replaced policy, a backup, and the largest requests of three kinds."""
    os.nice(10)  # on a small machine this process must not be what slows the agents
    client, raw = Client(f"127.0.0.1:{port}", retries=0), Connection(port)
    names, other = sorted(ENGLISH.wordnet.object_names()), another_policy(home, 0)
    large = {
        "/abstract/batch": {"texts": [step["description"] for step in steps]},
        "/policies/tidy/act/batch": {
            "steps": [{"observation": s["description"], "commands": s["commands"][:2]} for s in steps]
        },
        "/trees/default/analysis": {"samples": [[name, name[0]] for name in names[::10]]},
    }
    end, turns = monotonic() + seconds, 0
    while monotonic() < end:
        client.build("busy", objects=random.Random(turns).sample(names, 5000), replace=True)
        client.put_policy("moving", (other, TIDY)[turns % 2])
        client.act("moving", "You see an apple.", ["take apple", "look"])
        backup(home, home / "backup")
        shutil.rmtree(home / "backup")
        for path, body in large.items():
            raw.post(path, json.dumps(body).encode())
        turns += 1
    return turns


def report(title: str, times: list[float]) -> None:
    print(f"{title}: {len(times):,} requests, all equal to the serial run;", end=" ")
    print(f"median {median(times) * 1e3:.2f} ms, p99 {quantiles(times, n=100)[-1] * 1e3:.1f} ms")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    steps = recorded_steps(options.data)
    with TemporaryDirectory() as folder, Server(Path(folder)) as server:
        Client(server.url).put_policy("moving", TIDY)
        exchanges = serial_run(server.port, steps)
        capacity = len(asyncio.run(crowd(server.port, exchanges, 0, 5))) / 5
        print(f"capacity: {capacity:,.0f} requests a second")
        pause = AGENTS / (capacity / 3)
        report("quiet", asyncio.run(crowd(server.port, exchanges, pause, options.seconds / 4)))
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            work = pool.submit(disturb, server.home, server.port, steps, options.seconds)
            report("disturbed", asyncio.run(crowd(server.port, exchanges, pause, options.seconds)))
            print(
                f"meanwhile, {work.result()} turns of a build, a replaced policy, a backup and large requests"
            )


if __name__ == "__main__":
    main()
