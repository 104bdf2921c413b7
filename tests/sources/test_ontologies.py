"""Reading ontologies, and mining them as named sources."""

import gzip
import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import RdfFormat, serialize

from kgcache.errors import InvalidInput, TooLarge
from kgcache.sources.cache import upkeep
from kgcache.sources.cache.importing import import_files
from kgcache.sources.dumps.triples import triples
from kgcache.sources.ontology.rdf import OBO
from kgcache.sources.ontology.reading import is_ontology, loads
from tests.files.reading import read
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
    death = ontology.terms["http://purl.obolibrary.org/obo/EX_0000002"]
    assert (death.gloss, "necrobiosis" in death.names, "death" in death.names) == (
        'The "end" of a cell.',
        True,
        False,
    )
    assert ontology.licence == "https://example.org/by"


def test_skos_takes_english_labels_and_names_the_cycle_that_it_cuts(cache):
    cycle = "machines → tractors → machines"
    assert any(cycle in note for note in read("edges", FARM).notes)
    assert cycle in cache.add("farm", FARM).faults[0]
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


PREFIXES = """@prefix : <http://zoo.example/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
"""
PETS = {"dog": ["pet"], "pet": ["animal"], "animal": []}


def obo(*stanzas):
    return "".join(f"[Term]\nid: {stanza}\n".replace(" | ", "\n") for stanza in stanzas).encode()


def graphs(edges, meta=None, **more):
    nodes = [{"id": f"X:{n}", "lbl": name, "type": "CLASS"} for n, name in enumerate(PETS, 1)]
    nodes[1]["meta"] = meta
    edges = [{"sub": f"X:{a}", "pred": "is_a", "obj": f"X:{b}"} for a, b in edges]
    edges.append({"sub": "X:1", "pred": "part_of", "obj": "X:3"})
    return json.dumps({"graphs": [{"nodes": nodes, "edges": edges, **more}]}).encode()


DOG, PET, ANIMAL = "X:1 | name: dog | is_a: ", "X:2 | name: pet | is_a: X:3", "X:3 | name: animal"
ALTERNATIVE = {"pred": "http://www.geneontology.org/formats/oboInOwl#hasAlternativeId", "val": "X:9"}


@pytest.mark.parametrize(
    "data",
    [
        ":dog rdfs:subClassOf :kept . :kept owl:equivalentClass :pet . :pet rdfs:subClassOf :animal .",
        ":dog rdfs:subClassOf :a . :b owl:equivalentClass :a, :pet . :pet rdfs:subClassOf :animal .",
        ":pet owl:equivalentClass [ owl:unionOf (:dog [ a owl:Restriction ]) ] ; rdfs:subClassOf :animal .",
        ":pet owl:unionOf (:dog) . :animal owl:disjointUnionOf (:pet) .",
        ":dog skos:broaderTransitive :pet . :animal skos:narrowerTransitive :pet .",
        ":dog rdfs:subClassOf :x . :x a owl:DeprecatedClass ; rdfs:subClassOf :pet . :pet rdfs:subClassOf :animal .",
        *(
            obo(DOG + parent, PET, ANIMAL)
            for parent in ('X:2{a="b"}', "X:2! pet", 'X:2 {oboInOwl:source="a"} ! pet')
        ),
        obo(DOG + "X:9", PET + " | alt_id: X:9", ANIMAL),
        obo(DOG + "X:9", PET, ANIMAL, "X:9 | equivalent_to: X:2"),
        obo(DOG + "X:9", PET, ANIMAL, "X:9 | name: old | is_obsolete: true | replaced_by: X:2"),
        obo('X:1 | name: dog {dc:source="a"}', PET + " | union_of: X:1 ! dog", ANIMAL),
        graphs([(1, 2), (2, 3)]),
        graphs([(1, 9), (2, 3)], {"basicPropertyValues": [ALTERNATIVE]}),
        graphs([(1, 9), (2, 3)], equivalentNodesSets=[{"nodeIds": ["X:9", "X:2"]}]),
        graphs([(2, 3)], logicalDefinitionAxioms=[{"definedClassId": "X:1", "genusIds": ["X:2"]}]),
    ],
)
def test_every_way_to_state_a_parent_is_followed(data):
    assert outline((PREFIXES + data).encode() if isinstance(data, str) else data) == PETS


def test_a_long_union_is_followed_whole():
    members = " ".join(
        f":Kind{letter}{other}" for letter in "abcdefghijklmnopq" for other in "abcdefghijklmnopq"
    )
    assert len(loads(f"{PREFIXES} :all owl:unionOf ({members}) .".encode()).terms) == 17 * 17 + 1


def test_the_preview_accounts_for_what_is_merged_or_dropped():
    turtle = """:sofa rdfs:label "sofa" ; rdfs:subClassOf :seat ; rdfs:seeAlso :seat . :old a owl:DeprecatedClass .
        :couch rdfs:label "couch" ; owl:equivalentClass :sofa ."""
    assert read("edges", PREFIXES + turtle).notes == [
        "Left out 1 statement with no name or parent, such as restrictions.",
        "Left out obsolete terms (1): 'old'.",
        "Merged with an equivalent class (1): 'couch = sofa'.",
    ]


def test_control_characters_are_text_from_the_start(cache):
    turtle = (
        PREFIXES + r""":dog rdfs:label "dog\u001B[2J" ; rdfs:comment "\u009B" ; rdfs:subClassOf :pet%1B ."""
    )
    assert read("edges", turtle).parsed["edges"] == [(r"dog\u001b[2J", r"pet\u001b")]
    cache.add("own", turtle)
    graph = cache.mine("own", ["dog"]).graph
    assert all(text.isprintable() for id, node in graph.nodes(data=True) for text in (id, *node.values()))


RDF_XML = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="a:">{}</rdf:RDF>'
TERMS = {f"term{n}": f"http://zoo.example/{n}" for n in range(5_000)}
NODES = [{"@id": f"a:{n}", "@context": {"x": "a:x"}} for n in range(3_000)]
SCOPED = TERMS | {"@version": 1.1, "T": {"@id": "a:T", "@context": {"x": "a:x"}}}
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
        (RDF_XML.format("<C><p>" * 20_000 + "</p></C>" * 20_000).encode(), "nested"),
        (
            RDF_XML.format("<C " + " ".join(f'xmlns:p{n}="a:"' for n in range(2_000)) + "/>").encode(),
            "attributes",
        ),
        ((PREFIXES + ":a :p " + "[ :p " * 200 + ":b" + "]" * 200 + ".").encode(), "nested"),
        ((PREFIXES + ":a :p " + "(" * 200 + ":b" + ")" * 200 + ".").encode(), "nested"),
        (b"@base <a:/> .\n" + b"@base <longer/> .\n" * 50_000, "too many prefixes or bases"),
        (json.dumps({"@context": TERMS, "@graph": NODES}).encode(), "too many nodes"),
        (json.dumps({"@context": SCOPED, "@graph": [{"@type": "T"}] * 3_000}).encode(), "too many nodes"),
        (b'{"graphs": [{"nodes": [], "meta":' + b"[" * 200 + b"]" * 200 + b"}]}", "nested"),
        (b'{"graphs": [{"nodes": [{"lbl": "dog"}]}]}', "OBO Graphs JSON.*`id`"),
        (b'<?xml version="1.0"?><LexicalResource xmlns:dc="a:"><Lexicon/></LexicalResource>', "WN-LMF"),
        (b'<?xml version="1.0"?><shop><item/></shop>', "XML of another kind, whose root is <shop>"),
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


def site(name, parent, child, prefix="<http://{}.example/>"):
    turtle = f':1 rdfs:label "{parent}" . :2 rdfs:label "{child}" ; rdfs:subClassOf :1 .'
    return f"{PREFIXES} @prefix : {prefix.format(name)} . {turtle}"


def parent_labels(cache, source, names, senses=None):
    mined = cache.mine(source, names, senses)
    return [mined.graph.nodes[chain(mined, name)[1]]["label"] for name in names]


@pytest.mark.parametrize("prefix", ["<http://{}.example/>", "<#>"])
@pytest.mark.parametrize("together", [True, False])
def test_two_iris_are_two_things_across_files_and_imports(cache, together, prefix):
    zoo = cache.file(site("zoo", "animal", "dog", prefix), "zoo.ttl")
    shop = cache.file(site("shop", "tool", "hammer", prefix), "shop.ttl")
    for paths in [[zoo, shop]] if together else [[zoo], [shop], [zoo], [shop]]:
        import_files(cache.settings, "own", paths)
        assert cache.mine("own", ["dog"]).links["dog"].concept == "own:2"
    assert parent_labels(cache, "own", ["dog", "hammer"]) == ["animal", "tool"]


def test_a_sense_whose_id_is_ambiguous_is_given_by_its_iri(cache):
    cache.add("own", site("zoo", "animal", "dog"))
    assert parent_labels(cache, "own", ["rex"], {"rex": "own:2"}) == ["animal"]
    cache.add("own", site("shop", "tool", "hammer"))
    with pytest.raises(InvalidInput, match=r"Give one of 'own:http://shop.example/2', 'own:http://zoo"):
        cache.mine("own", ["rex"], {"rex": "own:2"})
    senses = {"rex": "own:http://zoo.example/2", "mallet": "own:http://shop.example/2", "dog": "own:2"}
    assert parent_labels(cache, "own", list(senses), senses) == ["animal", "tool", "animal"]


def test_one_iri_is_one_thing_across_files_and_formats(cache):
    cache.add("own", site("shop", "tool", "hammer"))
    cache.add("own", site("zoo", "animal", "dog"))
    cache.add("own", CELLS)
    cache.add("own", f"{PREFIXES} :puppy rdfs:subClassOf :2 . :lysis rdfs:subClassOf <{OBO}EX_0000002> .")
    assert parent_labels(cache, "own", ["puppy", "lysis"]) == ["dog", "cell death"]


def test_a_third_file_may_say_that_classes_of_two_others_are_one(cache):
    cache.add("own", site("zoo", "animal", "dog"))
    cache.add("own", site("farm", "beast", "cow"))
    cache.add("own", PREFIXES + ":1 owl:equivalentClass <http://farm.example/1> .")
    mined = cache.mine("own", ["dog", "cow"])
    assert chain(mined, "dog")[1:] == chain(mined, "cow")[1:] != []


def test_released_imports_whose_ids_clash_say_what_to_do(cache):
    shutil.unpack_archive(Path(__file__).parents[1] / "released/b7083c6/home.tar.xz", cache.home)
    advice = {held.source: held.advice for held in upkeep.holdings(cache.settings)}
    assert advice["zoo"] == [] and "kgcache sources import mixed FILE" in advice["mixed"][0]
    with pytest.raises(InvalidInput, match="kgcache sources import mixed FILE"):
        cache.mine("mixed", ["hammer"])
    upkeep.remove(cache.settings, "mixed", "shop.ttl")
    for source in ("mixed", "zoo"):
        cache.add(source, site("shop", "tool", "hammer"), "shop.ttl")
        cache.add(source, PREFIXES + ":puppy rdfs:subClassOf :2 .")
        assert parent_labels(cache, source, ["puppy", "dog", "hammer"]) == ["dog", "animal", "tool"]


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
