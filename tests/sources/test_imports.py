"""Importing dumps and edge lists, as they are published and as people save them."""

import bz2
import gzip
import lzma
import os
import subprocess
import sys
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgcache.errors import InvalidInput, NotFound, StoreError
from kgcache.sources.cache import upkeep
from kgcache.sources.cache.importing import import_files
from tests.sources.cache import Cache, assertions, chain
from tests.sources.services import PREFIXES, ConceptNet

TYPE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"
APPLE = assertions([("apple", "fruit", 2.5)])


def typed(title, cls="<http://dbpedia.org/ontology/Food>"):
    return f"<http://dbpedia.org/resource/{title}> {TYPE} {cls} .\n"


def stored(cache):
    return sorted(path.name for path in cache.home.rglob("*") if path.suffix in (".edges", ".part"))


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress])
def test_conceptnet_keeps_is_a_edges_between_english_nouns(cache, pack):
    edges = [("apple/n/wn/food", "pome/n", 2), ("apple/v", "act", 1), ("/c/de/apfel", "fruit", 1)]
    dump = assertions([*edges, ("apple", "apple", 1), ("apple", "car", -1)])
    dump += assertions([("apple", "brand", 1)], "InstanceOf") + assertions(
        [("apple", "tree", 1)], "AtLocation"
    )
    about = cache.add("conceptnet", pack(dump.encode()) + pack(APPLE.encode()))
    assert (about.edges, about.skipped, about.invalid) == (3, 5, 0)
    assert cache.parents("conceptnet", "apple") == {"fruit": 2.5, "pome": 2, "brand": 1}


def test_invalid_assertions_are_counted_and_located(cache):
    bad = ["junk\n", APPLE.replace("2.5", '"heavy"'), APPLE[:-9] + "\n", APPLE.replace("apple", "\udcff")]
    about = cache.add(
        "conceptnet", (APPLE * 5000 + "".join(bad) + "\n" + APPLE).encode(errors="surrogateescape")
    )
    assert (about.edges, about.invalid) == (5001, 4)
    assert [fault.partition(":")[0] for fault in about.faults] == [f"line {n}" for n in range(5001, 5005)]


def test_an_invalid_triple_costs_its_own_line_only(cache):
    bad = [typed("A b"), typed("Open", '"quote'), typed("Cut")[:-8] + "\n", typed("No_dot")[:-3] + "\n"]
    others = "# started\n" + typed("Bread__1") + typed("Sofa", "<http://www.w3.org/2002/07/owl#Thing>")
    about = cache.add("dbpedia", others + "".join(line + typed(f"Good{n}") for n, line in enumerate(bad)))
    assert (about.edges, about.skipped, about.invalid) == (4, 2, 4)
    assert [fault.partition(":")[0] for fault in about.faults] == ["line 4", "line 6", "line 8", "line 10"]


def test_turtle_goes_on_after_an_invalid_statement(cache):
    about = cache.add("dbpedia", PREFIXES + "dbr:Opu-’ulu a dbo:Plant .\ndbr:Bread a\n dbo:Food .")
    assert (about.edges, about.invalid) == (1, 1)


def test_the_ontology_may_be_rdf_xml(cache):
    xml = """<?xml version="1.0"?>
        <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
                 xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#">
          <rdf:Description rdf:about="http://dbpedia.org/ontology/Wine">
            <rdfs:subClassOf rdf:resource="http://dbpedia.org/ontology/Food"/>
          </rdf:Description>
        </rdf:RDF>"""
    cache.add("dbpedia", xml)
    assert cache.parents("dbpedia", "dbo:Wine") == {"dbo:Food": 1}
    with pytest.raises(InvalidInput, match="cannot be read as RDF/XML: mismatched tag: line 6"):
        cache.add("dbpedia", xml.replace("</rdf:Description>", "</other>"))


@pytest.mark.parametrize(
    "text",
    [
        "green_apple\tfruit\nfruit\tfood\n",
        "green_apple\tfruit\tpaper,api\nfruit\tfood\tapi",
        '\ufeffChild,Parent\r\n"Green Apple", Fruit\r\n\r\n,\r\nfruit,food\r\n',
        "My edges, 2nd draft;;\n\nID;Parent;Child\n1;fruit;green apple\n2;food;fruit\n",
        "# a comment\rgreen apple|fruit\rfruit|food\r",
        ",green apple,fruit\n,fruit,food\n",
        "green_apple fruit\nfruit  food\n",
        "/c/en/green_apple/n,/c/en/fruit\ncn:fruit,cn:food",
        "green apple\tIsA\tfruit\ngreen apple\tAtLocation\tfridge\nfruit\t/r/IsA\tfood\n",
        "IsA\tgreen apple\tfruit\t1.0\nAtLocation\tgreen apple\tfridge\t1\nIsA\tfruit\tfood\t1\n",
    ],
)
def test_edge_lists_as_people_save_them(cache, text):
    about = cache.add("conceptnet", text)
    assert (about.edges, about.invalid) == (2, 0)
    assert cache.parents("conceptnet", "green_apple") == {"fruit": 1}
    assert cache.parents("conceptnet", "fruit") == {"food": 1}


@pytest.mark.parametrize(
    ("source", "content", "cause"),
    [
        ("conceptnet", b"", "no class edges"),
        ("conceptnet", b"apple\npear\n", "line 1: expected a child and a parent"),
        ("conceptnet", "apple,fruit".encode("utf-16"), "UTF-8"),
        ("conceptnet", b"PK\x03\x04\x14\0\0\0", "zip"),
        ("conceptnet", gzip.compress(APPLE.encode() * 9000)[:-20], "cut short"),
        ("conceptnet", typed("A,_B"), "import dbpedia"),
        ("conceptnet", '[["apple", "fruit"], ["pear", "fruit"]]', "JSON"),
        ("dbpedia", APPLE, "import conceptnet"),
        ("dbpedia", "<!DOCTYPE html>\n<p>Sorry, not found</p>", "web page"),
        ("dbpedia", bz2.compress(typed("Bread").encode())[:-9], "cut short"),
        ("dbpedia", gzip.compress((PREFIXES + typed("Bread") * 9000).encode())[:-20], "cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_a_bad_file_is_named_and_spoils_the_whole_import(cache, source, content, cause):
    with pytest.raises(InvalidInput, match=f"bad.*{cause}"):
        import_files(cache.settings, source, [cache.file("apple,fruit"), cache.file(content, "bad")])
    assert stored(cache) == []


@pytest.mark.parametrize(
    "text", ["/r/IsA\t/c/en/pear/n\t/c/en/fruit\t2.5", "Weight;Child;Parent\n2,5;pear;fruit"]
)
def test_an_edge_list_may_have_weights(cache, text):
    cache.add("conceptnet", text)
    assert cache.parents("conceptnet", "pear") == {"fruit": 2.5}


def test_a_weight_that_is_no_number_makes_its_line_invalid(cache):
    about = cache.add("conceptnet", "child,parent,weight\npear,fruit,25e-1\nfig,fruit,\nnut,fruit,nan")
    assert (about.edges, about.faults) == (2, ("line 4: its weight is not a number",))


def test_a_cell_that_spans_lines_is_reported_and_not_half_imported(cache):
    about = cache.add("conceptnet", 'apple,fruit\n"frying\npan",cookware\npear,fruit')
    assert (about.edges, about.invalid) == (2, 2)


def test_a_missing_file_or_a_folder_is_named(cache):
    for path in (cache.folder / "absent", cache.folder):
        with pytest.raises(InvalidInput, match=f"Cannot read {path}"):
            import_files(cache.settings, "conceptnet", [path])


SAMPLES = [APPLE * 3, typed("Bread") * 3, PREFIXES + "dbr:A a dbo:B, dbo:C .", 'child,parent\n"a",b\nc,d']
EDITS = st.lists(st.tuples(st.integers(0, 400), st.integers(0, 9), st.binary(max_size=4)), max_size=4)


@given(st.sampled_from(["conceptnet", "dbpedia"]), st.sampled_from(SAMPLES), EDITS, st.booleans())
def test_a_mangled_file_imports_or_is_refused(tmp_path_factory, source, sample, edits, packed):
    cache = Cache(tmp_path_factory.mktemp("mangled"))
    cache.options["offline"] = True
    content = bytearray(gzip.compress(sample.encode(), mtime=0) if packed else sample.encode())
    for start, length, insert in edits:
        content[start : start + length] = insert
    imports = []
    with suppress(InvalidInput):
        imports.append(cache.add(source, bytes(content)))
    assert stored(cache) == [f"{about.id}.edges" for about in imports]
    if imports:
        assert set(cache.mine(source, ["apple", "bread", "a"]).links) <= {"apple", "bread", "a"}


def test_imports_add_up_and_repeating_one_changes_nothing(cache):
    cache.options["offline"] = True
    for _ in range(2):
        cache.add("conceptnet", APPLE, "first")
        cache.add("conceptnet", "apple,fruit\nfruit,food", "second")
    mined = cache.mine("conceptnet", ["apple"], sets=True)
    assert list(mined.graph.edges(data=True)) == [
        ("cn:apple", "cn:fruit", {"origin": "conceptnet: first", "weight": 2.5}),
        ("cn:fruit", "cn:food", {"origin": "conceptnet: second", "weight": 1}),
    ]
    assert len(stored(cache)) == 2


def test_an_import_can_be_removed(cache):
    first, _ = cache.add("conceptnet", APPLE), cache.add("conceptnet", "pear,fruit")
    with pytest.raises(InvalidInput, match=first.id):
        upkeep.remove(cache.settings, "conceptnet", "edges")
    upkeep.remove(cache.settings, "conceptnet", first.id)
    assert (cache.parents("conceptnet", "apple"), cache.parents("conceptnet", "pear")) == (None, {"fruit": 1})
    with pytest.raises(NotFound, match="Nearest: edges"):
        upkeep.remove(cache.settings, "conceptnet", "../edge")
    upkeep.remove(cache.settings, "conceptnet", "edges")
    assert stored(cache) == []


@pytest.mark.parametrize("damage", [b"", b"junk" * 500])
def test_a_damaged_import_names_the_command_that_removes_it(cache, damage):
    about = cache.add("conceptnet", APPLE)
    next(cache.home.rglob("*.edges")).write_bytes(damage)
    with pytest.raises(StoreError, match=f"sources remove conceptnet {about.id}"):
        cache.mine("conceptnet", ["apple"])
    upkeep.remove(cache.settings, "conceptnet", about.id)
    assert stored(cache) == []


def test_an_interrupted_import_leaves_the_cache_as_it_was(cache):
    def progress(stage, done, total):
        if done > total / 2:
            raise KeyboardInterrupt

    cache.add("conceptnet", "pear,fruit")
    before = stored(cache)
    with pytest.raises(KeyboardInterrupt):
        import_files(cache.settings, "conceptnet", [cache.file(APPLE * 20_000)], progress)
    assert stored(cache) == before


def test_builds_go_on_during_an_import_and_after_it_is_killed(cache):
    cache.add("conceptnet", "pear,fruit")
    command = [
        sys.executable,
        "-c",
        "from kgservice.cli import main; main()",
        "sources",
        "import",
        "conceptnet",
    ]
    environment = os.environ | {"KGCACHE_HOME": str(cache.home)}
    with (
        ConceptNet([("fruit", "food", 1)]) as api,
        subprocess.Popen([*command, "/dev/stdin"], stdin=subprocess.PIPE, env=environment) as importer,
    ):
        cache.options["conceptnet_url"] = api.url
        importer.stdin.write(APPLE.encode() * 20_000)  # returns once nearly all of it has been read
        importer.stdin.flush()
        mined = cache.mine("conceptnet", ["apple", "pear"], sets=True)
        importer.kill()
    assert list(mined.links) == ["pear"]
    assert chain(mined, "pear") == ["cn:pear", "cn:fruit", "cn:food"]
    assert cache.parents("conceptnet", "apple") == {}
    assert "0.part" in stored(cache)
    cache.add("conceptnet", APPLE)
    assert cache.parents("conceptnet", "apple") == {"fruit": 2.5}
    assert "0.part" not in stored(cache)


def test_real_samples_import(cache, data):
    (upstream,) = import_files(
        cache.settings, "conceptnet", [data / "conceptnet/upstream_testdata_assertions.csv"]
    )
    assert (upstream.edges + upstream.skipped, upstream.invalid) == (764, 0)
    assert cache.parents("conceptnet", "assay") == {"test": 2}
    files = [data / "dbpedia/dbo-snapshots.ttl", data / "dbpedia/banana_describe.ttl"]
    ontology, banana = import_files(cache.settings, "dbpedia", files)
    assert (ontology.invalid, banana.invalid, banana.faults[0][:8]) == (0, 1, "line 321")
    cache.options["offline"] = True
    assert chain(cache.mine("dbpedia", ["cardaba"]), "cardaba")[:3] == [
        "dbr:Saba_banana",
        "dbo:CultivatedVariety",
        "dbo:Plant",
    ]
