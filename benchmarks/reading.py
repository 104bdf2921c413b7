"""Whether the time to read a file grows in proportion to its size, for ordinary and for awkward files."""

import json
import sys
import time
from collections.abc import Callable

from kgcache.errors import InvalidInput
from kgcache.files.account import Options
from kgcache.lexicon import ENGLISH
from kgcache.trees.formats.inputs import preview

SMALL, FACTOR, MOST = 2_000, 8, 16
RDF = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="a:">{}</rdf:RDF>'
TURTLE = "@prefix : <a:> . @prefix r: <http://www.w3.org/2000/01/rdf-schema#> .\n"


def lines(pattern: str) -> Callable[[int], str]:
    return lambda count: "".join(pattern.format(n=n, up=n // 9, next=n + 1) + "\n" for n in range(1, count))


def json_ld(count: int) -> str:
    terms = {f"t{n}": f"http://example.org/{n}" for n in range(count)}
    return json.dumps({"@context": terms, "@graph": [{"@context": {"x": "a:x"}}] * count})


def deep(count: int) -> object:
    value: object = [f"thing {n}" for n in range(count)]
    for level in range(40):
        value = {"name": f"level {level}", f"key {level}": [value]}
    return value


FILES: dict[str, Callable[[int], str]] = {
    "pairs": lines("thing {n},thing {up}"),
    "paths": lines("all > class {up} > thing {n}"),
    "an outline": lines("class {n}\n  thing {n}"),
    "JSON records": lines('{{"id": {n}, "name": "thing {n}", "parent": {up}, "tags": ["a"]}}'),
    "JSON with many keys": lambda count: json.dumps(
        {f"class {n}": {f"kind {n}": ["a"]} for n in range(count)}
    ),
    "deep JSON": lambda count: json.dumps(deep(count)),
    "YAML": lines("class {n}:\n  kind {n}: [a, b]"),
    "YAML in deep brackets": lambda count: "a: " + "[" * 90 + "x, " * count + "]" * 90,
    "OBO": lines("[Term]\nid: X:{n}\nname: thing {n}\nis_a: X:{up}\nequivalent_to: Y:{n}"),
    "OBO full of cycles": lines("[Term]\nid: X:{n}\nis_a: X:{next}\nis_a: X:1"),
    "Turtle": lambda count: TURTLE + lines(":c{n} r:subClassOf :c{up} .")(count),
    "deep RDF/XML": lambda count: RDF.format("<C><p>" * count + "</p></C>" * count),
    "JSON-LD with many contexts": json_ld,
}


def seconds(text: str) -> tuple[float, str]:
    started = time.process_time()
    try:
        outcome = "asked" if preview(ENGLISH, "edges", text.encode(), Options()).question else "read"
    except InvalidInput:
        outcome = "refused"
    return time.process_time() - started, outcome


def main() -> None:
    ratios = []
    for title, write in FILES.items():
        small = min(seconds(write(SMALL))[0] for _ in range(2))
        large, outcome = seconds(write(SMALL * FACTOR))
        ratios.append(large / small)
        print(f"{title:28} {outcome:8} {large:5.2f} s, {large / small:4.1f}× for {FACTOR}× the size")
    sys.exit(0 if max(ratios) <= MOST else f"Some time grew more than {MOST}×.")


if __name__ == "__main__":
    main()
