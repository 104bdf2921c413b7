"""The service beside a bare FastAPI route, kgclient beside a raw connection, and the library beside spaCy."""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import requests

from benchmarks import inprocess
from benchmarks.harness import Connection, arguments, medians, recorded_steps, whole_step
from benchmarks.server import Server
from kgcache.text.abstractor import Abstractor
from kgcache.trees.default import default_tree
from kgclient import Client

# wrk sends the bodies in order, over and over.
_WRK = """
local bodies, at = {}, 0
function init(arguments)
  for line in io.lines(arguments[1]) do
    bodies[#bodies + 1] = wrk.format("POST", nil, {["Content-Type"] = "application/json"}, line)
  end
end
function request()
  at = at % #bodies + 1
  return bodies[at]
end
"""


class Case(NamedTuple):
    title: str
    path: str
    keys: list[str]
    """Under which the bare route finds each reply."""
    bodies: list[bytes]


def cases(steps: list[dict[str, Any]], product: Connection) -> list[Case]:
    def body(**fields: object) -> bytes:
        return json.dumps(fields).encode()

    acts, memory, game = [], None, None
    for step in steps:
        memory, game = memory if step["game"] == game else None, step["game"]
        seen = {key: step[key] for key in ("description", "inventory", "commands")}
        acts.append(body(observation=step["feedback"], memory=memory, seed=0, **seen))
        memory = json.loads(product.post("/policies/tidy/act", acts[-1]))["memory"]
    rooms, wholes = [step["description"] for step in steps], list(map(whole_step, steps))
    return [
        Case("room description", "/abstract", rooms, [body(text=text) for text in rooms]),
        Case("whole step", "/abstract/batch", list(map("|".join, wholes)), [body(texts=t) for t in wholes]),
        Case("act", "/policies/tidy/act", ["|".join(step["commands"]) for step in steps], acts),
    ]


@contextmanager
def bare_server(plan: list[Case], product: Connection, folder: Path) -> Iterator[Server]:
    """It answers every request of `plan` with the product's own bytes."""
    replies = {
        key: product.post(case.path, body).decode()
        for case in plan
        for key, body in zip(case.keys, case.bodies, strict=True)
    }
    (folder / "replies.json").write_text(json.dumps(replies))
    command = [sys.executable, "-m", "benchmarks.bare", str(folder / "replies.json")]
    with Server(folder, command=command) as server:
        yield server


def compare(
    title: str, calls: dict[str, Callable[[Any], object]], inputs: list[Any], rounds: int = 3
) -> None:
    """Print each call's median, and its ratio to the first's."""
    times = medians(calls, inputs, rounds)
    floor = next(iter(times.values()))
    print(f"{title:<36}", *(f"{name} {t * 1e3:.3f} ms ({t / floor:.2f}×) " for name, t in times.items()))


def compare_calls(title: str, case: Case, bare: Server, product: Server, rounds: int = 3) -> None:
    sides = {"bare": bare, "kgcache": product}
    compare(
        title, {k: partial(Connection(s.port).post, case.path) for k, s in sides.items()}, case.bodies, rounds
    )


def compare_rates(title: str, case: Case, bare: Server, product: Server) -> None:
    """Requests a second on 16 connections; the two take turns, and each has the median of three."""
    if not shutil.which("wrk"):
        return
    script, bodies = bare.home / "post.lua", bare.home / "bodies.jsonl"
    script.write_text(_WRK)
    bodies.write_bytes(b"\n".join(case.bodies))

    def rate(server: Server) -> float:
        command = ["wrk", "-t1", "-c16", "-d2s", "-s", str(script), server.url + case.path, "--", str(bodies)]
        out = subprocess.run(command, capture_output=True, text=True).stdout
        found = re.search(r"Requests/sec:\s*(\S+)", out)
        if not found or "Non-2xx" in out:
            raise RuntimeError(out)
        return float(found[1])

    floor, ours = map(median, zip(*((rate(bare), rate(product)) for _ in range(3)), strict=True))
    print(f"{title:<36} bare {floor:,.0f}/s, kgcache {ours:,.0f}/s ({floor / ours:.2f}×)")


def compare_clients(server: Server, descriptions: list[str]) -> None:
    raw, session = Connection(server.port), requests.Session()
    clients: dict[str, Callable[[str], object]] = {
        "http.client": lambda text: json.loads(raw.post("/abstract", json.dumps({"text": text}).encode())),
        "kgclient": Client(server.url).abstract,
        "requests.Session": lambda text: session.post(f"{server.url}/abstract", json={"text": text}).json(),
    }
    compare("clients", clients, descriptions, rounds=1)


def main() -> None:
    steps = recorded_steps(arguments(__doc__).parse_args().data)
    print(f"{len(steps)} steps; the median has {median(len(s['commands']) for s in steps):.0f} commands")
    # With no room for results every text is new, and pays for being looked up and stored.
    with TemporaryDirectory() as scratch, Server(Path(scratch), cache_mib=0) as forgetful:
        plan = cases(steps, Connection(forgetful.port))
        with bare_server(plan, Connection(forgetful.port), Path(scratch)) as bare:
            for case in plan:
                compare_calls(f"{case.title}, new text", case, bare, forgetful)
                compare_rates(f"{case.title}, new text", case, bare, forgetful)
            with Server(Path(scratch)) as usual:
                compare_calls("whole steps in order, first play", plan[1], bare, usual, rounds=1)
                compare_clients(usual, plan[0].keys)
            # Room for a few episodes only, so that nothing is left of one when wrk comes round to it again.
            with Server(Path(scratch), cache_mib=4) as short:
                compare_rates("whole steps in order", plan[1], bare, short)
    states = {
        "a description": [[text] for text in plan[0].keys],
        "a whole step": list(map(whole_step, steps)),
    }
    inprocess.compare(Abstractor(default_tree()), states)


if __name__ == "__main__":
    main()
