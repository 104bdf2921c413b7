"""Reading ontologies, and mining them as named sources."""

import gzip
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import RdfFormat, serialize

from kgcache.errors import InvalidInput, TooLarge
from kgcache.sources.cache import upkeep
from kgcache.sources.cache.importing import import_files
from kgcache.sources.dumps.triples import triples
from kgcache.sources.ontology.reading import is_ontology, loads
from tests.sources.cache import chain
from tests.sources.services import Files
from tests.trees.lists import check_rules, ids, labels, places

FOLDER = Path(__file__).parent / "ontologies"
PIES, CELLS, FARM = ((FOLDER / name).read_bytes() for name in ("pies.owl", "cells.obo", "farm.ttl"))
SUBCLASS = "http://www.w3.org/2000/01/rdf-schema#subClassOf"


def outline(data):
    terms = loads(data).terms
    return {term.label: [terms[parent].label for parent in term.parents] for term in terms.values()}


def with_doctype(doctype, label):
    rest = PIES.replace(b"Torta", label.encode()).split(b"]>", 1)
    return rest[0] + doctype.encode() + b"]>" + rest[1]


@pytest.mark.parametrize("syntax", [None, RdfFormat.TURTLE, RdfFormat.N_TRIPLES, RdfFormat.JSON_LD])
def test_owl_as_protege_saves_it_and_in_any_syntax(syntax):
    with (FOLDER / "pies.owl").open("rb") as file:
        data = serialize(triples("pies", file.read, RdfFormat.RDF_XML), format=syntax) if syntax else PIES
    assert is_ontology(data)
    assert outline(data) == {
        "food": [],
        "country": [],
        "New Zealand": ["country"],
        "pie": ["food"],
        "pâté": ["pie"],
        "fruit pie": ["pie"],
        "key lime": ["fruit pie"],
        "tarte tatin": ["fruit pie", "food"],
        "pie filling": ["food"],
        "apple filling": ["pie filling"],
    }


def test_owl_1_states_an_intersection_on_the_class_itself():
    turtle = (
        "# old\r@prefix owl: <http://www.w3.org/2002/07/owl#> .\r<#RedWine> owl:intersectionOf (<#Wine> []) ."
    )
    assert outline(turtle.encode()) == {"red wine": ["wine"], "wine": []}


def test_xml_is_read_in_the_encoding_that_it_declares():
    latin = PIES.decode().replace('"1.0"?', '"1.0" encoding="ISO-8859-1"?').encode("latin-1")
    assert outline(latin) == outline(b"\xef\xbb\xbf\r\n" + PIES) == outline(PIES)


@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
def test_obo(end):
    ontology = loads(data := CELLS.replace(b"\n", end))
    assert outline(data) == {
        "process": [],
        "cell death": ["process"],
        "mRNA decay": ["process"],
        "ferroptosis": ["cell death"],
    }
    death = ontology.terms["EX:0000002"]
    assert (death.gloss, "necrobiosis" in death.names, "death" in death.names) == (
        'The "end" of a cell.',
        True,
        False,
    )
    assert ontology.licence == "https://example.org/by"


def test_skos_takes_english_labels_and_cuts_a_cycle():
    assert outline(FARM) == {
        "crops": [],
        "vegetables": ["crops"],
        "cereals": ["crops"],
        "aubergines": ["vegetables"],
        "Mangold": ["vegetables"],
        "rocket (plant)": ["vegetables"],
        "maize": ["vegetables", "cereals"],
        "barley": ["cereals"],
        "tractors": [],
        "machines": ["tractors"],
        "rocket (vehicle)": ["machines"],
    }


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
DEEP_CONTEXT = {f"t{n}": f"t{n + 1}:x" for n in range(20_000)}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (with_doctype(f'<!ENTITY e0 "ha">{LAUGHS}', "&e10;"), "amplification|expand"),
        (with_doctype(f'<!ENTITY big "{"x" * 50_000}">', "&big;" * 100), "expand"),
        (f"@prefix p: <a:{'x' * 500_000}> . p:a p:b {'p:c,' * 999} p:c .".encode(), "characters|expand"),
        (b"<a:a> <a:p> <a:b> .\n<a:a> <a:p> " + b"<<( <a:a> <a:p> " * 99_000, "triple terms"),
        (b'{"@id": "a:a", "a:p":' * 5000 + b"1" + b"}" * 5000, "nested|recursion"),
        (json.dumps({"@context": DEEP_CONTEXT, "@id": "a:a", "t0": 1}).encode(), "defines terms"),
        (PIES[:-30], "RDF/XML.*line"),
        (FARM[:-30], "Turtle: line 18"),
        (CELLS.replace(b"mRNA", b"\xb5RNA"), "Line 19 .* UTF-8"),
        (b'<?xml version="1.0"?><Ontology xmlns="http://www.w3.org/2002/07/owl#"/>', "OWL/XML"),
        (b"Prefix(:=<a:>)\nOntology(<a:b>)", "functional"),
        (b"<a:a> <a:likes> <a:b> .", "declares no class"),
        (b"apple,fruit", "not an ontology"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(InvalidInput, match=cause):
        loads(data)


def test_a_requests_file_has_a_requests_limits():
    with pytest.raises(TooLarge, match="statements"):
        loads(CELLS + b"\n" * 250_000)


def test_nothing_that_a_file_names_is_fetched_or_read(tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("Secret")
    with Files({"context": b'{"@context": {}}'}) as server:
        for place in (secret.as_uri(), f"{server.url}/context"):
            for declaration in (f'<!ENTITY x SYSTEM "{place}">', f'<!ENTITY % x SYSTEM "{place}"> %x;'):
                with pytest.raises(InvalidInput, match="never read"):
                    loads(with_doctype(declaration, "&x;"))
            for context in (place, {"@version": 1.1, "@import": place}):
                with pytest.raises(InvalidInput, match="never fetched"):
                    loads(json.dumps({"@context": context, "@id": "a:a"}).encode())
            assert loads(PIES.replace(b"rdf:RDF [", f'rdf:RDF SYSTEM "{place}" ['.encode())).terms
        for data in (PIES, CELLS):  # their imports
            assert loads(data.replace(b"http://127.0.0.1:9", server.url.encode())).terms
    assert not server.requests


EDITS = st.lists(st.tuples(st.integers(0, 3000), st.integers(0, 30), st.binary(max_size=4)), max_size=3)


@settings(max_examples=300)
@given(st.sampled_from([PIES, CELLS, FARM]), EDITS)
def test_a_mangled_file_is_read_or_refused(sample, edits):
    content = bytearray(sample)
    for start, length, insert in edits:
        content[start % len(sample) : start % len(sample) + length] = insert
    try:
        terms = loads(bytes(content)).terms
    except InvalidInput:
        return
    assert all(term.label and terms.keys() >= set(term.parents) for term in terms.values())


@pytest.mark.parametrize(
    ("data", "name", "concept", "reason"),
    [
        (PIES, "Tarte-Tatin", "TarteTatin", "its label"),
        (PIES, "KeyLime", "KeyLime", "its label"),
        (PIES, "torta", "Pie", "its label"),
        (PIES, "cold apple fillings", "AppleFilling", "its ending 'apple fillings'; its label"),
        (PIES, "http://127.0.0.1:9/pies.owl#KeyLime", "KeyLime", "its id"),
        (CELLS, "EX:0000004", "EX_0000004", "its id"),
        (CELLS, "Necrobiosis", "EX_0000002", "a synonym"),
        (FARM, "eggplants", "c_111", "its name; a synonym"),
        (FARM, "tractor", "c_210", "its label"),
        (FARM, "Eierfrucht", "c_111", "a synonym"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_names_link_by_label_synonym_or_id(cache, data, name, concept, reason):
    cache.add("own", gzip.compress(data))
    link = cache.mine("own", [name, "zqxv"]).links.pop(name)
    assert (link.concept, link.evidence.reason) == (f"own:{concept}", reason)


def test_the_other_objects_choose_among_namesakes_and_among_parents(cache):
    cache.add("farm", FARM)
    assert cache.mine("farm", ["rocket", "tractor", "machine"]).links["rocket"].concept == "farm:c_211"
    assert cache.mine("farm", ["rocket", "eggplant"]).links["rocket"].concept == "farm:c_113"
    assert chain(cache.mine("farm", ["maize", "barley"]), "maize")[1] == "farm:c_120"
    assert chain(cache.mine("farm", ["maize", "eggplant"]), "maize")[1] == "farm:c_110"


def test_a_tree_is_built_extended_and_corrected(cache):
    assert cache.add("pies", PIES).edges == 9
    base = cache.build(objects=["tarte tatin", "key lime", "apple filling", "New Zealand"], source="Pies")
    check_rules(base)
    assert labels(base, "key lime")[0] == labels(base, "tarte tatin")[0] == "fruit pie"
    assert (base.licences, base.nodes["pies:Pie"].gloss) == (
        ("Includes data from pies: CC0",),
        "Pastry & a filling.",
    )
    tree = cache.build(base, objects=["pâté"], senses={"crumble": "pies:KeyLime"})
    assert places(tree, base.listed) == places(base)
    assert "pies:Food" in ids(tree, "pâté") and labels(tree, "crumble") == labels(tree, "key lime")
    with pytest.raises(InvalidInput, match="pies has no term 'pies:Tart'"):
        cache.build(base, senses={"tart": "pies:Tart"})


def test_files_add_up_and_the_source_goes_with_the_last(cache):
    first = cache.add("cells", CELLS)
    second = cache.add("cells", "[Term]\nid: EX:0000009\nname: pyroptosis\nis_a: EX:0000002\n")
    graph = cache.mine("cells", ["pyroptosis"]).graph
    assert [graph.nodes[id]["label"] for id in graph] == ["process", "cell death", "pyroptosis"]
    for about in (first, second):
        assert upkeep.holdings(cache.settings)[-1].source == "cells"
        upkeep.remove(cache.settings, "cells", about.id)
    with pytest.raises(InvalidInput, match="sources import NAME FILE"):
        cache.build(objects=["pyroptosis"], source="cells")


def test_terms_whose_iris_end_alike_stay_apart(cache):
    cache.add("own", f"<a:/x/Bat> <{SUBCLASS}> <a:/x/Animal> .\n<a:/y/Bat> <{SUBCLASS}> <a:/y/Club> .")
    link = cache.mine("own", ["bat"]).links["bat"]
    assert (link.concept, link.evidence.confidence, len(link.evidence.runners_up)) == ("own:Bat", 0.5, 1)


@pytest.mark.parametrize("name", ["wordnet", "user", "cn", "../up", "a:b", ""])
def test_a_name_that_is_taken_or_unsafe_is_refused(cache, name):
    with pytest.raises(InvalidInput, match=r"built in|cannot name"):
        cache.add(name, PIES)
    assert not cache.home.exists()


@pytest.mark.parametrize("file", ["schemaorg_30.ttl.gz", "schemaorg_30.jsonld.gz"])
def test_schema_org(cache, data, file):
    import_files(cache.settings, "schema", [data / "hierarchies" / file])
    tree = cache.build(objects=["bakery", "FastFoodRestaurant", "movie", "book", "Monday"], source="schema")
    assert labels(tree, "bakery")[0] == labels(tree, "FastFoodRestaurant")[0] == "food establishment"
    assert labels(tree, "movie")[0] == "creative work" and not tree.coverage.unknown
