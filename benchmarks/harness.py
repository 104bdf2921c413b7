"""What the benchmarks of the service share: recorded steps, a plain connection and interleaved timing."""

import argparse
import dataclasses
import json
import os
import random
from collections.abc import Callable, Mapping, Sequence
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any, TypeVar

import msgspec

from kgcache.policy import bundle

T = TypeVar("T")


def arguments(description: str | None, needs_data: bool = True) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    data = os.environ.get("KGCACHE_TEST_DATA")
    parser.add_argument(
        "--data", type=Path, default=data, required=needs_data and not data, help="the folder of public data"
    )
    return parser


def recorded_steps(data: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (data / "text/twc_steps.jsonl").read_text().splitlines()]


def whole_step(step: Mapping[str, Any]) -> list[str]:
    return [step["description"], step["inventory"], *step["commands"]]


def made_up_word(number: int) -> str:
    return "zq" + "".join(chr(ord("a") + number // 26**place % 26) for place in range(5))


def another_policy(folder: Path, number: int) -> Path:
    """Write a valid bundle with a new id, by changing the temperature of the smallest one that ships."""
    small, path = bundle.load(bundle.SHIPPED / "errands.safetensors"), folder / f"policy-{number}.safetensors"
    settings = msgspec.structs.replace(small.settings, temperature=2.0 + number)
    path.write_bytes(dataclasses.replace(small, settings=settings).dumps())
    return path


class Connection:
    """A raw keep-alive connection."""

    def __init__(self, port: int) -> None:
        self._http = HTTPConnection("127.0.0.1", port, timeout=120)

    def post(self, path: str, body: bytes) -> bytes:
        self._http.request("POST", path, body, {"Content-Type": "application/json"})
        response = self._http.getresponse()
        data = response.read()
        if response.status >= 300:
            raise RuntimeError(f"{path}: {response.status} {data[:300]!r}")
        return data


def medians(
    calls: Mapping[str, Callable[[T], object]],
    inputs: Sequence[T],
    rounds: int = 3,
    clock: Callable[[], float] = perf_counter,
) -> dict[str, float]:
    """Each call's median seconds. They take turns on every input, in a shuffled order, so noise hits all alike."""
    times: dict[str, list[float]] = {name: [] for name in calls}
    order, shuffler = list(calls), random.Random(0)
    for given in list(inputs) * rounds:
        shuffler.shuffle(order)
        for name in order:
            started = clock()
            calls[name](given)
            times[name].append(clock() - started)
    return {name: median(seconds) for name, seconds in times.items()}
