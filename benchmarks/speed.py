"""The service beside a bare FastAPI route, kgclient beside a raw connection, and the library beside spaCy."""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import requests

from benchmarks import inprocess
from benchmarks.harness import Connection, arguments, medians, recorded_steps, whole_step
from benchmarks.server import Server
from kgcache.text.abstractor import Abstractor
from kgcache.trees.default import default_tree
from kgclient import Client

Case = tuple[str, str, list[tuple[str, bytes]]]
"""A title, a path, and request bodies with the keys under which the bare route finds their replies."""


def cases(steps: list[dict[str, Any]], product: Connection) -> list[Case]:
    def body(**fields: object) -> bytes:
        return json.dumps(fields).encode()

    acts, memory, game = [], None, None
    for step in steps:
        memory, game = memory if step["game"] == game else None, step["game"]
        seen = {key: step[key] for key in ("description", "inventory", "commands")}
        acts.append(
            ("|".join(step["commands"]), body(observation=step["feedback"], memory=memory, seed=0, **seen))
        )
        memory = json.loads(product.post("/policies/tidy/act", acts[-1][1]))["memory"]
    wholes = list(map(whole_step, steps))
    return [
        ("room description", "/abstract", [(s["description"], body(text=s["description"])) for s in steps]),
        ("whole step", "/abstract/batch", [("|".join(texts), body(texts=texts)) for texts in wholes]),
        ("act", "/policies/tidy/act", acts),
    ]


def compare(title: str, calls: dict[str, Callable[[Any], object]], inputs: list[Any]) -> None:
    """Print each call's median, and its ratio to the first's."""
    times = medians(calls, inputs)
    floor = next(iter(times.values()))
    print(f"{title:<18}", *(f"{name} {t * 1e3:.3f} ms ({t / floor:.2f}×) " for name, t in times.items()))


def throughput(url: str, body: bytes, folder: Path) -> float:
    script = folder / "post.lua"
    script.write_text(
        f'wrk.method = "POST"\nwrk.headers["Content-Type"] = "application/json"\nwrk.body = [==[{body.decode()}]==]\n'
    )
    out = subprocess.run(
        ["wrk", "-t1", "-c16", "-d5s", "-s", script, url], capture_output=True, text=True
    ).stdout
    found = re.search(r"Requests/sec:\s*(\S+)", out)
    if not found or "Non-2xx" in out:
        raise RuntimeError(out)
    return float(found[1])


def compare_clients(server: Server, descriptions: list[str]) -> None:
    raw, session = Connection(server.port), requests.Session()
    clients: dict[str, Callable[[str], object]] = {
        "http.client": lambda text: json.loads(raw.post("/abstract", json.dumps({"text": text}).encode())),
        "kgclient": Client(server.url).abstract,
        "requests.Session": lambda text: session.post(f"{server.url}/abstract", json={"text": text}).json(),
    }
    compare("clients", clients, descriptions)


def main() -> None:
    steps = recorded_steps(arguments(__doc__).parse_args().data)
    print(
        f"{len(steps)} steps; the median has {median(len(step['commands']) for step in steps):.0f} commands"
    )
    with TemporaryDirectory() as scratch, Server(Path(scratch)) as server:
        folder, product = Path(scratch), Connection(server.port)
        plan = cases(steps, product)
        replies = {key: product.post(path, body).decode() for _, path, bodies in plan for key, body in bodies}
        (folder / "replies.json").write_text(json.dumps(replies))
        with Server(
            folder, command=[sys.executable, "-m", "benchmarks.bare", str(folder / "replies.json")]
        ) as floor:
            bare = Connection(floor.port)
            for title, path, bodies in plan:
                calls = {"bare": partial(bare.post, path), "kgcache": partial(product.post, path)}
                compare(title, dict(calls), [body for _, body in bodies])
            for title, path, bodies in plan if shutil.which("wrk") else ():
                typical = sorted((body for _, body in bodies), key=len)[len(bodies) // 2]
                rates = [throughput(side.url + path, typical, folder) for side in (floor, server)]
                print(f"wrk, {title}: bare {rates[0]:,.0f}/s, kgcache {rates[1]:,.0f}/s")
        compare_clients(server, [step["description"] for step in steps])
    states = {
        "a description": [[step["description"]] for step in steps],
        "a whole step": list(map(whole_step, steps)),
    }
    inprocess.compare(Abstractor(default_tree()), states)


if __name__ == "__main__":
    main()
