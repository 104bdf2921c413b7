"""64 agents at a third of capacity: alone, then while trees are built, a policy is replaced and large requests come."""

import asyncio
import json
import multiprocessing
import os
import random
import re
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import monotonic, perf_counter, sleep

from benchmarks.harness import Connection, another_policy, arguments, recorded_steps, whole_step
from benchmarks.server import Server
from kgcache.lexicon import ENGLISH
from kgcache.policy.bundle import TIDY
from kgclient import Client

AGENTS = 64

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
            b"POST %b HTTP/1.1\r\nHost: x\r\nContent-Length: %d\r\n\r\n%b" % (path.encode(), len(body), body)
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


def disturb(port: int, texts: list[str], bundle: Path, seconds: float) -> Counter[str]:
    """In turn and without rest: a 5,000-object build, a replaced policy, and the largest batch that a reply allows."""
    os.nice(10)  # on a small machine this process must not be what slows the agents
    client, raw, done = Client(f"127.0.0.1:{port}", retries=0), Connection(port), Counter[str]()
    names, large = sorted(ENGLISH.wordnet.object_names()), json.dumps({"texts": texts}).encode()
    end = monotonic() + seconds
    while monotonic() < end:
        client.build("busy", objects=random.Random(done["builds"]).sample(names, 5000), replace=True)
        client.put_policy("replaced", (TIDY, bundle)[done["builds"] % 2])
        client.act("replaced", "You see an apple.", ["take apple", "look"])
        for _ in range(5):
            raw.post("/abstract/batch", large)
            sleep(0.1)
        done.update({"builds": 1, "policies replaced": 1, "large requests": 5})
    return done


def report(title: str, times: list[float]) -> None:
    print(f"{title}: {len(times):,} requests, all equal to the serial run;", end=" ")
    print(f"median {median(times) * 1e3:.2f} ms, p99 {quantiles(times, n=100)[-1] * 1e3:.1f} ms")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    steps = recorded_steps(options.data)
    asks: list[tuple[str, dict[str, object]]] = [
        ("/abstract/batch", {"texts": whole_step(step)}) for step in steps
    ]
    asks += [
        ("/policies/tidy/act", {"observation": step["feedback"], "commands": step["commands"], "seed": 0})
        for step in steps[::10]
    ]
    with TemporaryDirectory() as folder, Server(Path(folder)) as server:
        serial, bodies = Connection(server.port), [(path, json.dumps(ask).encode()) for path, ask in asks]
        exchanges = [(path, body, serial.post(path, body)) for path, body in bodies]
        capacity = len(asyncio.run(crowd(server.port, exchanges, 0, 5))) / 5
        print(f"capacity: {capacity:,.0f} requests a second")
        pause = AGENTS / (capacity / 3)
        report("quiet", asyncio.run(crowd(server.port, exchanges, pause, options.seconds / 4)))
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            texts = [step["description"] for step in steps]
            work = pool.submit(disturb, server.port, texts, another_policy(Path(folder), 0), options.seconds)
            report("disturbed", asyncio.run(crowd(server.port, exchanges, pause, options.seconds)))
            print("meanwhile:", dict(work.result()))


if __name__ == "__main__":
    main()
