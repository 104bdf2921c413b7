"""The service beside a bare FastAPI route, kgclient beside a raw connection, and the library beside spaCy."""

import json
import os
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
    """The key under which the bare route finds the reply to each body."""
    bodies: list[bytes]


def body(**fields: object) -> bytes:
    return json.dumps(fields).encode()


def abstract_cases(steps: list[dict[str, Any]]) -> list[Case]:
    rooms, wholes = [step["description"] for step in steps], list(map(whole_step, steps))
    return [
        Case("room description", "/abstract", rooms, [body(text=text) for text in rooms]),
        Case("whole step", "/abstract/batch", list(map("|".join, wholes)), [body(texts=t) for t in wholes]),
    ]


def act_case(steps: list[dict[str, Any]], product: Connection) -> Case:
    acts, memory, game = [], None, None
    for step in steps:
        memory, game = memory if step["game"] == game else None, step["game"]
        seen = {key: step[key] for key in ("description", "inventory", "commands")}
        acts.append(body(observation=step["feedback"], memory=memory, seed=0, **seen))
        memory = json.loads(product.post("/policies/tidy/act", acts[-1]))["memory"]
    return Case("act", "/policies/tidy/act", ["|".join(step["commands"]) for step in steps], acts)


@contextmanager
def bare_server(plan: list[Case], product: Connection, folder: Path) -> Iterator[Server]:
    """A server that answers every request of `plan` with the bytes that kgcache gave for it."""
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
    """Requests a second on 16 connections. The two servers take turns, and each gets the median of three runs."""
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


def compare_versions(steps: list[dict[str, Any]], clone: Path) -> None:
    """Time this code and that of another clone beside one bare route, on new texts and on cached ones."""
    path = os.pathsep.join(str(clone / part) for part in (".", "service", "clients/python"))
    command = [
        "env",
        f"PYTHONPATH={path}",
        sys.executable,
        "-BPc",
        "import kgservice.cli as c; c.main()",
        "serve",
    ]
    for texts, cache_mib in (("new", 0), ("cached", 128)):
        with (
            TemporaryDirectory() as scratch,
            Server(Path(scratch, "this"), cache_mib=cache_mib) as this,
            Server(Path(scratch, "other"), command=command, cache_mib=cache_mib) as other,
        ):
            plan = abstract_cases(steps)
            with bare_server(plan, Connection(this.port), Path(scratch)) as bare:
                for case in plan:
                    sides = {"bare": bare, "kgcache": this, clone.name: other}
                    calls = {name: partial(Connection(s.port).post, case.path) for name, s in sides.items()}
                    medians(calls, case.bodies, rounds=1)  # to warm them all alike
                    compare(f"{case.title}, {texts} text", dict(calls), case.bodies)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--beside", type=Path, help="only compare /abstract with that of this clone")
    options = parser.parse_args()
    steps = recorded_steps(options.data)
    if options.beside:
        compare_versions(steps, options.beside.resolve())
    else:
        compare_all(steps)


def compare_all(steps: list[dict[str, Any]]) -> None:
    print(f"{len(steps)} steps; the median has {median(len(s['commands']) for s in steps):.0f} commands")
    # With no room for cached answers, every text is new.
    with TemporaryDirectory() as scratch, Server(Path(scratch), cache_mib=0) as forgetful:
        plan = [*abstract_cases(steps), act_case(steps, Connection(forgetful.port))]
        with bare_server(plan, Connection(forgetful.port), Path(scratch)) as bare:
            # `act_case` has played every step on this server, so its policy has read their clauses and names.
            for case, kind in zip(plan, ("new text", "new text", "played before"), strict=True):
                compare_calls(f"{case.title}, {kind}", case, bare, forgetful)
                compare_rates(f"{case.title}, {kind}", case, bare, forgetful)
            with Server(Path(scratch)) as usual:
                compare_calls("whole steps in order, first play", plan[1], bare, usual, rounds=1)
                compare_clients(usual, plan[0].keys)
            with Server(Path(scratch)) as fresh:
                compare_calls("act, first play", plan[2], bare, fresh, rounds=1)
            # This cache holds only a few episodes, so each has been evicted by the time that wrk repeats it.
            with Server(Path(scratch), cache_mib=4) as short:
                compare_rates("whole steps in order", plan[1], bare, short)
    states = {
        "a description": [[text] for text in plan[0].keys],
        "a whole step": list(map(whole_step, steps)),
    }
    inprocess.compare(Abstractor(default_tree()), states)


if __name__ == "__main__":
    main()
