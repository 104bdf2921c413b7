"""Random lists and trees with awkward names, written in every form, are read back whole or asked about."""

import contextlib
import csv
import io
import json
import random

import pytest
import yaml

from kgcache.errors import InvalidInput
from tests.files.reading import read, workbook

CASES = 30
PLAIN = [
    "apple",
    "saw",
    "tin opener",
    "sock",
    "lamp",
    "rag doll",
    "fruit",
    "tool",
    "kitchen",
    "zorkmid",
    "Bed",
]
AWKWARD = [
    *("name", "children", "label", "id", "parent", "items", "type", "class", "value", "key", "title", "size"),
    *(
        "no",
        "true north",
        "on",
        "crème brûlée",
        "T-shirt",
        "chef's knife",
        '12" pizza',
        "7 up",
        "#2 pencil",
        "箸",
    ),
    *("salt, coarse", "nuts & bolts", "AC/DC", "Dr. Pepper", "cup (large)", "note: urgent", "C++ book"),
]


def names_of(rng, count):
    """At least a third are plain, or nothing could tell a list from a row of headings."""
    plain = rng.sample(PLAIN, min(len(PLAIN), rng.randint(count // 3 + 1, count)))
    names = plain + rng.sample(AWKWARD, count - len(plain))
    rng.shuffle(names)
    return names


def table(rows, separator=","):
    csv.writer(out := io.StringIO(), delimiter=separator).writerows(rows)
    return out.getvalue()


def markdown(header, *rows):
    return "".join(f"| {' | '.join(map(str, row))} |\n" for row in (header, ["---"] * len(header), *rows))


def documents(forms):
    dumps = {"JSON": json.dumps, "YAML": lambda value: yaml.safe_dump(value, sort_keys=False)}
    return {
        f"{name} in {syntax}": lambda data, form=form, dump=dump: dump(form(data))
        for name, form in forms.items()
        for syntax, dump in dumps.items()
    }


def headed(names):
    return [("id", "name", "category"), *((n, name, "ab"[n % 2]) for n, name in enumerate(names))]


LISTS = {
    "lines": "\n".join,
    "bullets": lambda names: "".join(f"- {name}\n" for name in names),
    "numbered": lambda names: "".join(f"{n}. {name}\n" for n, name in enumerate(names, 1)),
    "one column": lambda names: table([["name"], *zip(names)]),
    "commas": lambda names: table(headed(names)),
    "semicolons": lambda names: table(headed(names), ";"),
    "tabs": lambda names: table(headed(names), "\t"),
    "Markdown": lambda names: markdown(*headed(names)),
    "workbook": lambda names: workbook(Sheet=headed(names)),
    "JSON Lines": lambda names: "\n".join(json.dumps({"name": name}) for name in names),
    "Python": repr,
    **documents(
        {
            "list": list,
            "records": lambda names: [{"id": n, "name": name} for n, name in enumerate(names)],
            "id2label": lambda names: {"id2label": dict(enumerate(names))},
            "label2id": lambda names: {name: n for n, name in enumerate(names)},
        }
    ),
}


class Tree:
    def __init__(self, rng):
        self.root, *rest = self.names = ["world", *names_of(rng, rng.randint(5, 13))]
        self.parents = {rest[0]: self.root, rest[1]: self.root, rest[2]: rest[0], rest[3]: rest[0]}
        for at, name in enumerate(rest[4:], 5):
            self.parents[name] = rng.choice(self.names[:at])

    def below(self, name):
        return [child for child, parent in self.parents.items() if parent == name]

    def paths(self, *path):
        path = path or (self.root,)
        yield path
        for child in self.below(path[-1]):
            yield from self.paths(*path, child)

    def nodes(self, name, children="children"):
        below = [self.nodes(child, children) for child in self.below(name)]
        return {"name": name} | ({children: below} if below else {})

    def mapping(self, name):
        below = self.below(name)
        nests = any(map(self.below, below))
        if nests and below == ["children"]:  # alone in a mapping, this key is the field of that name
            return [{"name": "children", "children": self.mapping("children")}]
        return {child: self.mapping(child) for child in below} if nests else below

    def by_id(self):
        ids = {name: n for n, name in enumerate(self.names, 1)}
        return [(n, name, ids.get(self.parents.get(name))) for name, n in ids.items()]


TREES = {
    "pairs": lambda tree: table(tree.parents.items()),
    "headed pairs": lambda tree: table(
        [("Parent", "Child"), *((p, c) for c, p in tree.parents.items())], ";"
    ),
    "ids": lambda tree: table([("id", "name", "parent_id"), *tree.by_id()]),
    "levels": lambda tree: table([[f"Level {n}" for n in range(1, 15)], *tree.paths()], "\t"),
    "Markdown": lambda tree: markdown(("child", "parent"), *tree.parents.items()),
    "workbook": lambda tree: workbook(Sheet=[("child", "parent"), *tree.parents.items()]),
    "paths": lambda tree: "\n".join(map(" > ".join, tree.paths())),
    "outline": lambda tree: "\n".join("\t" * (len(path) - 1) + path[-1] for path in tree.paths()),
    "bullets": lambda tree: "\n".join("  " * (len(path) - 1) + f"* {path[-1]}" for path in tree.paths()),
    "OBO": lambda tree: "".join(
        f"[Term]\nid: X:{n:03}\nname: {name}\n" + (f"is_a: X:{above:03}\n" if above else "")
        for n, name, above in tree.by_id()
    ),
    **documents(
        {
            "nodes": lambda tree: tree.nodes(tree.root),
            "subclasses": lambda tree: [tree.nodes(tree.root, "subclasses")],
            "mappings": lambda tree: {tree.root: tree.mapping(tree.root)},
            "records": lambda tree: [{"id": n, "name": name, "parent": up} for n, name, up in tree.by_id()],
            "paths": lambda tree: [list(path) for path in tree.paths()],
            "parents": lambda tree: tree.parents,
        }
    ),
}


def readings(kind, content, **options):
    """What the file gives, or what it gives with each of the answers to the questions about it."""
    found = read(kind, content, **options)
    if not found.question:
        yield found.parsed[kind]
        return
    option = found.choices[-1].option
    for value in found.choices[-1].values if option not in options else ():
        with contextlib.suppress(InvalidInput):
            yield from readings(kind, content, **options, **{option: value})


def check(kind, form, cases, shape):
    """No case is misread, each question has a right answer, and most cases need none."""
    questions = 0
    for data, expected in cases:
        content = form(data)
        questions += bool(read(kind, content).question)
        assert expected in map(shape, readings(kind, content)), content
    assert questions <= len(cases) // 4


def seeds(form):
    return [random.Random(f"{form} {n}") for n in range(2 if form == "workbook" else CASES)]


@pytest.mark.parametrize("form", LISTS)
def test_a_list_is_read_back(form):
    lists = [[rng.choice(["kettle", "fork"]), *names_of(rng, rng.randint(3, 12))] for rng in seeds(form)]
    check("objects", LISTS[form], [(names, names) for names in lists], list)


@pytest.mark.parametrize("form", TREES)
def test_a_tree_is_read_back(form):
    check("edges", TREES[form], [(tree, tree.parents) for tree in map(Tree, seeds(form))], dict)
