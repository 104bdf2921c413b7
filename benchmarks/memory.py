"""The time to a first answer, and a worker's memory as made-up words and trees pass through it."""

from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import psutil

from benchmarks.harness import made_up_word
from benchmarks.server import Server
from kgcache import KGCache
from kgcache.lexicon import ENGLISH
from kgclient import Client

WORDS, TREES = 200_000, 300


def megabytes(server: Server) -> str:
    return f"{psutil.Process(server.process.pid).memory_info().rss / 1e6:.0f} MB"


def main() -> None:
    with TemporaryDirectory() as folder:
        started = perf_counter()
        with Server(Path(folder)) as server:
            client = Client(server.url)
            client.abstract("put apple in fridge")
            print(f"first start: {perf_counter() - started:.2f} s, {megabytes(server)}")

            started = perf_counter()
            client.act("tidy", "You see an apple.", ["take apple", "look"])
            print(f"first act: {perf_counter() - started:.2f} s, {megabytes(server)}")

            for start in range(0, WORDS, 1000):
                client.abstract(" ".join(f"take the {made_up_word(n)}." for n in range(start, start + 1000)))
                if (start + 1000) % (WORDS // 5) == 0:
                    print(f"{start + 1000:,} made-up words: {megabytes(server)}")

            cache, names = KGCache(folder), sorted(ENGLISH.wordnet.object_names())
            lists = [names[n::TREES][:50] for n in range(TREES)]
            for number, objects in enumerate(lists):
                cache.build(f"tree {number}", objects=objects)
            for turn in range(3):
                for number, objects in enumerate(lists):
                    client.abstract_batch([f"take {name}" for name in objects], f"tree {number}")
                print(f"{TREES:,} trees, turn {turn + 1}: {megabytes(server)}")


if __name__ == "__main__":
    main()
