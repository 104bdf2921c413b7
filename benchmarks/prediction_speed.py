"""The time of `predict` beside a bare route and beside the encoder, and its growth with the samples, on Linux."""

import json
import random
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import count, cycle, product
from multiprocessing import get_context
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Response

from benchmarks import tasks
from benchmarks.encoder import with_encoder
from benchmarks.harness import Connection, made_up_word, medians
from benchmarks.server import Server
from kgcache import KGCache
from kgcache.sources.encoder.importing import import_encoder
from kgcache.sources.encoder.stored import StoredEncoder
from kgcache.text.prediction.question import Question
from kgcache.text.prediction.reader import read_names

PATH = "/trees/default/predict"

Calls = Mapping[str, Callable[[tasks.Task], object]]
Timer = Callable[[Calls, list[tasks.Task], int, list[Server]], dict[str, float]]


def serve_bare(reply: bytes, port: int) -> None:
    """A route that takes the same request, and returns a prepared reply."""
    app = FastAPI()

    @app.post(PATH)
    async def predict(body: Question) -> Response:
        return Response(reply, media_type="application/json")

    uvicorn.run(app, port=port, access_log=False, proxy_headers=False, server_header=False)


def body(task: tasks.Task, encoder: bool = False, mark: str = "") -> bytes:
    """A `mark` after each name makes it new to the server, although its words are not."""
    samples = [(name + mark, label) for name, label in task.seen]
    objects = [name + mark for name, _ in task.unseen]
    return json.dumps({"samples": samples, "objects": objects, "encoder": encoder}).encode()


def renamed(task: tasks.Task, names: Iterator[str]) -> tasks.Task:
    seen, unseen = ([(next(names), label) for _, label in pairs] for pairs in (task.seen, task.unseen))
    return tasks.Task(seen, unseen)


def beside_bare(cache: KGCache, data: Path, some: list[tasks.Task], timed: Timer) -> None:
    """Time each kind of request on a new server, in turns with the bare route."""
    home, marks, rng = cache.settings.home, (f" {number}" for number in count(1)), random.Random(0)
    things, objects = sorted(tasks.things(data)), cache.lexicon.wordnet.object_names()
    nouns = iter(rng.sample(things, len(things)))
    phrases = (f"dirty {noun}" for noun in rng.sample(objects, len(objects)))
    # Each case has its body and its rounds. THINGS has too few nouns for more, since none may be sent twice.
    cases: dict[str, tuple[Callable[[tasks.Task], bytes], int]] = {
        "names met before": (body, 30),
        "new names of words met before": (lambda task: body(task, mark=next(marks)), 10),
        "everyday nouns never met": (
            lambda task: body(renamed(task, nouns)),
            len(things) // (20 * len(some)),
        ),
        "any nouns never met, after an adjective": (lambda task: body(renamed(task, phrases)), 4),
    }
    with Server(home) as server:
        ours = partial(Connection(server.port).post, PATH)
        (home / "reply.json").write_bytes(ours(body(some[0])))
        command = [sys.executable, "-m", "benchmarks.prediction_speed", "--bare", str(home / "reply.json")]
        with Server(home, command=command) as floor:
            bare = partial(Connection(floor.port).post, PATH)
            for title, (request, rounds) in cases.items():
                calls = {"bare": partial(_send, bare, body), "ours": partial(_send, ours, request)}
                least, took = timed(calls, some, rounds, [server, floor]).values()
                print(f"  {title}: {took * 1e3:.2f} ms, {took / least:.1f}× the bare {least * 1e3:.2f} ms")


def _send(post: Callable[[bytes], bytes], request: Callable[[tasks.Task], bytes], task: tasks.Task) -> bytes:
    return post(request(task))


def beside_encoder(cache: KGCache, some: list[tasks.Task]) -> None:
    encoder, marks = StoredEncoder(cache.settings.home).open(), (f" {number}" for number in count(1))

    def encode(task: tasks.Task, described: bool) -> None:
        names = read_names(cache.abstractor(), cache.lexicon, [name for name, _ in task.seen + task.unseen])
        encoder.encode([(name.description()[0] if described else name.key) + next(marks) for name in names])

    with Server(cache.settings.home) as server:
        ours = partial(Connection(server.port).post, PATH)
        calls: Calls = {
            "plain": lambda task: ours(body(task, False, next(marks))),
            "encoded": lambda task: ours(body(task, True, next(marks))),
            "descriptions": partial(encode, described=True),
            "names": partial(encode, described=False),
        }
        took = cpu_medians(calls, some, 5, [server])
    added = took["encoded"] - took["plain"]
    print(f"For new names, the encoder adds {added * 1e3:.1f} ms of CPU.")
    for texts in "descriptions", "names":
        print(f"  That is {added / took[texts]:.2f}× its own time for the 20 {texts}.")


def small_requests(cache: KGCache, data: Path) -> None:
    some = [task for task in tasks.tidybot(data, "dev") if len(task.seen) == len(task.unseen) == 10]
    print("The median time of a call:")
    beside_bare(cache, data, some, lambda calls, given, rounds, _: medians(calls, given, rounds))
    print("The CPU time of the client and the server:")
    beside_bare(cache, data, some, cpu_medians)
    beside_encoder(cache, some)


def cpu_medians(calls: Calls, some: list[tasks.Task], rounds: int, servers: list[Server]) -> dict[str, float]:
    """Each call's CPU time, in this process and the servers together. Other work hardly affects it."""
    clocks = [~server.process.pid << 3 | 2 for server in servers]  # Linux's id for the CPU clock of a process
    batches = {name: partial(_each, call) for name, call in calls.items()}
    took = medians(
        batches, [some], rounds, lambda: time.process_time() + sum(map(time.clock_gettime, clocks))
    )
    return {name: seconds / len(some) for name, seconds in took.items()}


def _each(call: Callable[[tasks.Task], object], some: list[tasks.Task]) -> list[object]:
    return list(map(call, some))


def samples(things: dict[str, str], size: int, many_labels: bool) -> Iterator[tuple[str, str]]:
    """Distinct names, labelled by their category or with one label for every five samples."""
    for number, (name, category) in zip(range(size), cycle(things.items())):
        label = f"bin {number % (size // 5)}" if many_labels else category
        yield f"{made_up_word(size + number)} {name}", label


def large_request(home: Path, data: Path, size: int, many_labels: bool) -> str:
    """It runs in a process of its own, so that the rise in peak memory is the request's."""
    cache, things = KGCache(home), tasks.things(data)
    given, objects = list(samples(things, size, many_labels)), random.Random(0).sample(sorted(things), 100)
    cache.predict("default", given[:10], objects[:1])  # This loads the tree and the lexicon.
    before, started = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time()
    labels = cache.predict("default", given, objects)["labels"]
    seconds, kib = time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
    return (
        f"{size:,} samples, {labels:,} labels, 100 objects: {seconds:.1f} s of CPU, {kib / 1024:.0f} MiB more"
    )


def growth(cache: KGCache, data: Path) -> None:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for many_labels, size in product((False, True), (5_000, 50_000)):
            print(
                pool.submit(large_request, cache.settings.home, data, size, many_labels).result(), flush=True
            )


def main() -> None:
    if sys.argv[1:2] == ["--bare"]:
        return serve_bare(Path(sys.argv[2]).read_bytes(), int(sys.argv[-1]))
    parser = with_encoder(__doc__)
    parser.add_argument("--growth", action="store_true", help="measure 5,000 and 50,000 samples instead")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        cache = KGCache(home)
        import_encoder(cache.settings, [options.encoder])
        return (growth if options.growth else small_requests)(cache, options.data)


if __name__ == "__main__":
    main()
