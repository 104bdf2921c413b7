"""Files that become trees: the public hierarchies, the commands and the routes."""

import csv
import gzip
import io
import json
from pathlib import Path

import pyoxigraph
import pytest
import requests
from typer.testing import CliRunner

from kgcache.errors import InvalidInput
from kgcache.lexicon import ENGLISH
from kgcache.trees.formats.exports import FORMATS
from kgcache.trees.formats.inputs import Options, preview
from kgservice.cli import app
from tests.trees.lists import THINGS, build, labels


def imported(data, names=None):
    return build(**preview(ENGLISH, "edges", data, Options(), names).parsed)


def pair_leaves(text):
    parents, children = zip(*map(str.split, text.splitlines()), strict=True)
    return set(children) - set(parents)


def test_cifar_imports_whole_and_alike_from_its_outline_and_its_pairs(data):
    outline, pairs, names = (
        (data / f"hierarchies/cifar100_{n}.txt") for n in ("outline", "parent_child", "class_names")
    )
    named = dict(map(str.split, names.read_text().splitlines()))
    tree = imported(outline.read_bytes())
    assert {entry.name for entry in tree.objects} == {named[id] for id in pair_leaves(pairs.read_text())}
    assert (len(tree.objects), tree.depth) == (100, 8)
    assert imported(pairs.read_bytes(), names.read_bytes()).id == tree.id
    assert len(imported(pairs.read_bytes()).objects) == 100


def test_coco_imports_whole(data):
    file = (data / "hierarchies/coco_panoptic_categories.json").read_bytes()
    classes = {record["name"]: record["supercategory"] for record in json.loads(file)}
    tree = imported(file)
    assert {entry.name: labels(tree, entry.name)[0] for entry in tree.objects} == classes
    assert dict(preview(ENGLISH, "samples", file, Options()).parsed["samples"]) == classes


def test_imagenet_imports_whole_from_its_offsets_and_its_categories(data):
    pairs, table = (data / f"hierarchies/imagenet_{name}" for name in ("parent_child.txt", "categories.csv"))
    rows = list(csv.DictReader(io.StringIO(table.read_text())))
    concepts = {ENGLISH.wordnet.by_offset(int(row["synset"][1:])): row["categories"] for row in rows}
    deep, flat = imported(pairs.read_bytes()), imported(table.read_bytes())
    assert len(deep.objects) == len(flat.objects) == len(pair_leaves(pairs.read_text())) == len(rows) == 1000
    assert {entry.concept for entry in deep.objects} == concepts.keys()
    assert {entry.concept: labels(flat, entry.name)[0] for entry in flat.objects} == concepts
    assert deep.depth == 18
    samples = preview(ENGLISH, "samples", table.read_bytes(), Options()).parsed["samples"]
    assert samples == [(row["words"].split(",")[0], row["categories"]) for row in rows]


@pytest.mark.parametrize("suffix", ["ttl", "jsonld"])
def test_schema_org_imports_whole(data, suffix):
    turtle = gzip.decompress((data / "hierarchies/schemaorg_30.ttl.gz").read_bytes())
    triples = [
        (t.subject.value, t.predicate.value, t.object.value)
        for t in pyoxigraph.parse(turtle, pyoxigraph.RdfFormat.TURTLE)
    ]
    ours = [triple for triple in triples if triple[0].startswith("https://schema.org/")]
    classes = {s for s, p, o in ours if p.endswith("#type") and o.endswith("#Class")}
    edges = {(s, o) for s, p, o in ours if p.endswith(("#subClassOf", "#type")) and o in classes}
    leaves = (classes | {child for child, _ in edges}) - {parent for _, parent in edges}
    tree = imported((data / f"hierarchies/schemaorg_30.{suffix}.gz").read_bytes())
    assert len(tree.objects) == len(leaves)


def test_the_four_files_of_one_ontology_give_one_tree(data):
    files = [data / f"hierarchies/envo_materials.{suffix}.gz" for suffix in ("obo", "owl", "json", "tsv")]
    trees = [imported(file.read_bytes()) for file in files]
    assert len({tree.id for tree in trees}) == 1
    assert "solid environmental material" in labels(trees[0], "scree") and len(trees[0].objects) == 651


def test_wordnet_offsets_become_words_with_their_senses():
    found = preview(ENGLISH, "edges", b"n00001740 n02012849\nn00001740 n03126707\n", Options()).parsed
    assert found["edges"] == [("crane", "entity"), ("crane (entity)", "entity")]
    assert list(found["senses"].values()) == ["wn:crane.n.05", "wn:crane.n.04"]


def test_a_list_keeps_two_concepts_of_one_name_apart():
    found = preview(ENGLISH, "objects", b"n02012849 crane\nn03126707 crane\n", Options()).parsed
    assert [entry.concept for entry in build(**found).objects] == ["wn:crane.n.05", "wn:crane.n.04"]


def test_skos_imports_with_its_objects_in_their_classes():
    tree = build(objects=[*THINGS, "clothing"])
    again = imported(FORMATS["skos"].write(tree))
    assert {name: labels(again, name)[0] for name in again.listed} == {
        name: labels(tree, name)[0] for name in tree.listed
    }


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(app, ["trees", *words], catch_exceptions=False)


def test_a_dry_run_shows_the_reading_and_stores_nothing(run):
    Path("f").write_text("fruit apple\nfruit pear\n")
    shown = run("import", "dry", "f", "--dry-run").stdout
    assert "2 objects under 1 class" in shown and "'parent-first'" in shown and "apple  fruit" in shown
    assert (
        json.loads(run("import", "dry", "f", "--dry-run", "--json", "--direction", "child-first").stdout)[
            "count"
        ]
        == 1
    )
    assert "2 names" in run("build", "dry", "--objects", "f", "--dry-run").stdout
    assert (
        "2 samples" in run("analyze", "default", "f", "--dry-run", "--read", "direction=label-first").stdout
    )
    assert "dry" not in run("list").stdout


def test_a_question_names_the_flag_that_answers_it(run):
    Path("f").write_bytes("crème;Kühlschrank\nmilk;fridge\n".encode("cp1252"))
    with pytest.raises(InvalidInput, match=r"not UTF-8 .* --encoding"):
        run("build", "asked", "--objects", "f")
    with pytest.raises(InvalidInput, match=r"Which column .* --column chooses among '1', '2'"):
        run("build", "asked", "--objects", "f", "--encoding", "cp1252")
    built = run("build", "asked", "--objects", "f", "--encoding", "cp1252", "--column", "1", "--json")
    assert json.loads(built.stdout)["objects"] == 2 and "column '1'" in built.stderr


def test_a_dry_run_shows_the_last_rows_and_what_was_left_out(run):
    Path("f").write_text(
        "name,count\n" + "".join(f"box {letter},1\n" for letter in "abcdefghijklmnop") + "Total,16"
    )
    shown = run("build", "dry", "--objects", "f", "--dry-run").stdout
    assert "box j\n…\nbox n\nbox o\nbox p\n" in shown and "Left out as a total (2): 'Total', '16'" in shown


def test_a_flag_may_not_give_one_name_two_values(run):
    with pytest.raises(InvalidInput, match="--sense gives 'bat' both"):
        run("build", "twice", "bat", "--sense", "bat=wn:bat.n.01", "--sense", "bat=wn:bat.n.05")


def test_an_exported_tree_is_no_list_of_names(run):
    run("build", "small", "apple", "saw")
    run("export", "small", "-o", "small.json")
    with pytest.raises(InvalidInput, match=r"exported tree.* `kgcache trees import"):
        run("build", "again", "--objects", "small.json")


def test_a_failed_export_leaves_the_earlier_file(run, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    run("build", "kept", "apple", "saw")
    Path("kept.csv").write_text("earlier")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(OSError, match="No space"):
        run("export", "kept", "-o", "kept.csv")
    assert [path.read_text() for path in Path().iterdir()] == ["earlier"]


def test_the_routes_preview_ask_and_take_a_second_file(server):
    def post(path, body, **options):
        return requests.post(f"{server.url}/parse/{path}", data=body, params=options)

    asked = post("objects/preview", b"apple,shelf\npear,bowl\n").json()
    assert asked["parsed"] is None and asked["choices"][-1] == {
        "option": "column",
        "taken": None,
        "values": ["1", "2"],
    }
    assert "?column=" in post("objects", b"apple,shelf\npear,bowl\n").json()["detail"]
    assert post("objects", b"apple,shelf\npear,bowl\n", column=2).json() == {"objects": ["shelf", "bowl"]}
    assert post("texts/preview", b"\xe8").json()["choices"][-1]["option"] == "encoding"
    shown = post("edges/preview", b"0 1\n0 2\n" + b"fruit\napple\npear\n", names_at=8).json()
    assert (shown["count"], shown["rows"]) == (2, [["apple", "fruit"], ["pear", "fruit"]])

    requests.post(f"{server.url}/trees", json={"name": "parsed", **shown["parsed"]}).raise_for_status()
    export = requests.get(f"{server.url}/trees/parsed/export")
    by_id = requests.get(f"{server.url}/trees/{export.json()['id']}/export?format=table")
    assert by_id.headers["Content-Disposition"] == 'attachment; filename="parsed-table.csv"'
    assert post("objects/preview", export.content).json()["offer"] == "import"
    assert post("objects", export.content).status_code == 422
