"""From names to pages to classes. Each case runs on an imported dump and over HTTP on a SPARQL engine."""

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgcache.errors import InvalidInput
from kgcache.sources.dbpedia.vocabulary import to_id, to_iri
from tests.sources.cache import Cache, chain
from tests.sources.services import PREFIXES, Sparql

WORLD = r"""
    dbo:Plant rdfs:subClassOf dbo:Eukaryote . dbo:Eukaryote rdfs:subClassOf dbo:Species .
    dbo:Species rdfs:subClassOf owl:Thing . dbo:Food rdfs:subClassOf owl:Thing .
    dbo:Device rdfs:subClassOf owl:Thing . dbo:Film rdfs:subClassOf dbo:Work, <http://schema.org/Movie> .
    dbo:MusicGenre rdfs:subClassOf dbo:TopicalConcept .

    dbr:Apple a owl:Thing, dbo:Species, dbo:Plant, dbo:Eukaryote, <http://www.wikidata.org/entity/Q756> .
    dbr:Bread a dbo:Food . dbr:Cake a dbo:Food . dbr:Drill a dbo:Device . dbr:Red_Apple a dbo:Film .
    dbr:Fridge dbo:wikiPageRedirects dbr:Icebox . dbr:Icebox dbo:wikiPageRedirects dbr:Refrigerator .
    dbr:Refrigerator a dbo:Device . dbr:Buenos_Aires a dbo:Place . dbr:Yo-yo a dbo:Device .
    dbr:SOFA a dbo:Work . dbr:Sofa a owl:Thing ; gold:hypernym dbr:Furniture .
    dbr:Shirt a yago:Shirt104197391, yago:Garment103419014, yago:Abstraction100002137, yago:WikicatTops ;
        gold:hypernym dbr:Type .
    dbr:Piano a dbo:MusicGenre ; gold:hypernym dbr:Device .
    dbr:Chip dbo:wikiPageDisambiguates dbr:Chip_\(film\), dbr:Potato_chip, dbr:Computer_chip, dbr:Chipmunk .
    dbr:Chip_\(film\) a dbo:Film . dbr:Potato_chip a dbo:Food . dbr:Computer_chip a dbo:Device .
    dbr:Chipmunk a dbo:Food .
    dbr:Turkey a dbo:Place . dbr:Turkey_\(disambiguation\) dbo:wikiPageDisambiguates dbr:Turkey, dbr:Wild_turkey .
    dbr:Wild_turkey a dbo:Food . dbr:Moon a dbo:CelestialBody . dbo:CelestialBody rdfs:subClassOf dbo:Place .
    dbr:Q42 rdfs:label "Pretzel"@en, "Brezel"@de ; a dbo:Food .
    dbr:Hen gold:hypernym dbr:Egg . dbr:Egg gold:hypernym dbr:Hen .
    dbr:Ping dbo:wikiPageRedirects dbr:Pong . dbr:Pong dbo:wikiPageRedirects dbr:Ping .

    <http://dbpedia.org/resource/%22Hot%22_dog> a dbo:Food . <http://dbpedia.org/resource/%7BBrace%7D> a dbo:Food .
    <http://dbpedia.org/resource/AC/DC_adapter> a dbo:Device . dbr:Crème_brûlée a dbo:Food .
    <http://dbpedia.org/resource/Chef's_knife> a dbo:Device . <http://dbpedia.org/resource/100%25_juice> a dbo:Food .
"""


@pytest.fixture(scope="module", params=["dump", "live"])
def mine(request, tmp_path_factory):
    cache = Cache(tmp_path_factory.mktemp("dbpedia"))
    with Sparql(WORLD) as endpoint:
        cache.options |= {"sparql_url": endpoint.url, "offline": request.param == "dump"}
        if request.param == "dump":
            assert cache.add("dbpedia", PREFIXES + WORLD).invalid == 0
        yield lambda names, senses=None: cache.mine("dbpedia", names, senses)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("apples", ["dbr:Apple", "dbo:Plant", "dbo:Eukaryote", "dbo:Species"]),
        ("fridge", ["dbr:Refrigerator", "dbo:Device"]),
        ("pretzel", ["dbr:Q42", "dbo:Food"]),
        ("buenos aires", ["dbr:Buenos_Aires", "dbo:Place"]),
        ("yo yo", ["dbr:Yo-yo", "dbo:Device"]),
        ("sofa", ["dbr:Sofa", "dbr:Furniture"]),
        ("turkey", ["dbr:Wild_turkey", "dbo:Food"]),
        ("Turkey", ["dbr:Turkey", "dbo:Place"]),
        ("moon", ["dbr:Moon", "dbo:CelestialBody", "dbo:Place"]),
        ("SOFA", ["dbr:SOFA", "dbo:Work"]),
        ("piano", ["dbr:Piano", "dbr:Device"]),
        ("Red Apple", ["dbr:Red_Apple", "dbo:Film", "dbo:Work"]),
        ('"Hot" dog', ['dbr:"Hot"_dog', "dbo:Food"]),
        ("{Brace}", ["dbr:{Brace}", "dbo:Food"]),
        ("AC/DC adapter", ["dbr:AC/DC_adapter", "dbo:Device"]),
        ("crème brûlée", ["dbr:Crème_brûlée", "dbo:Food"]),
        ("chef's knife", ["dbr:Chef's_knife", "dbo:Device"]),
        ("100% juice", ["dbr:100%_juice", "dbo:Food"]),
    ],
)
def test_a_name_leads_up(mine, name, expected):
    mined = mine([name])
    assert chain(mined, name) == expected
    assert not mined.links[name].evidence.guessed


@pytest.mark.parametrize(
    ("name", "concept"), [("Food", "dbo:Food"), ("celestial bodies", "dbo:CelestialBody")]
)
def test_a_name_may_be_a_class(mine, name, concept):
    assert mine([name]).links[name].concept == concept


def test_a_vague_class_is_marked(mine):
    assert set(mine(["drill", "bread", "sofa"]).vague) == {"dbr:Drill"}


def test_a_film_is_not_what_a_common_noun_means(mine):
    assert mine(["red apple"]).links["red apple"].concept == "dbr:Apple"


def test_yago_serves_when_the_hypernym_says_nothing(mine):
    mined = mine(["shirt"])
    assert chain(mined, "shirt")[:2] == ["dbr:Shirt", "wn:shirt.n.01"]
    assert "clothing" in [mined.graph.nodes[node]["label"] for node in chain(mined, "shirt")]
    assert mined.graph.edges["dbr:Shirt", "wn:shirt.n.01"]["origin"].endswith("(yago)")


@pytest.mark.parametrize(
    ("others", "sense", "runner_up"),
    [
        (["bread", "cake"], "dbr:Potato_chip", "dbr:Computer_chip"),
        (["drill", "fridge"], "dbr:Computer_chip", "dbr:Potato_chip"),
    ],
)
def test_other_objects_choose_on_a_disambiguation_page(mine, others, sense, runner_up):
    link = mine(["chip", *others]).links["chip"]
    assert link.concept == sense
    assert [page for page, _ in link.evidence.runners_up] == [runner_up]


def test_cycles_are_cut_the_same_way_in_any_order(mine):
    one, other = mine(["hen", "egg", "ping"]), mine(["ping", "egg", "hen"])
    assert list(one.links) == ["egg", "hen"]
    assert list(one.graph.edges) == list(other.graph.edges) == [("dbr:Egg", "dbr:Hen")]


def test_a_given_sense_is_obeyed_or_refused(mine):
    mined = mine(["chip", "snack"], {"chip": "dbr:Fridge", "snack": "dbo:Food"})
    assert [link.concept for link in mined.links.values()] == ["dbr:Refrigerator", "dbo:Food"]
    for concept in ["dbr:Nowhere", "dbo:Nothing", "Apple"]:
        with pytest.raises(InvalidInput, match="written like dbr:"):
            mine(["chip"], {"chip": concept})


SYNTAX = [
    '"',
    "'",
    "\\",
    "{",
    "}",
    "<",
    ">",
    "#",
    "%",
    "?o",
    " ",
    "\n",
    "\0",
    "\\u0022",
    "é",
    "\ufffe",
    "x",
    ".",
]


@given(
    st.lists(st.lists(st.sampled_from(SYNTAX), min_size=1, max_size=8).map("".join) | st.text(), max_size=4)
)
def test_any_name_stays_data(mine, names):
    # A query that did not parse would be a 400, and so an error.
    mined = mine(["bread", *names])
    assert chain(mined, "bread") == ["dbr:Bread", "dbo:Food"]
    assert nx.is_directed_acyclic_graph(mined.graph)


@given(st.text())
def test_titles_survive_being_iris(title):
    assert to_id(to_iri(f"dbr:{title}")) == f"dbr:{title}"


@pytest.mark.parametrize("order", [1, -1])
def test_an_edge_list_names_classes_in_any_spelling_or_else_pages(cache, order):
    cache.options["offline"] = True
    for content in [PREFIXES + WORLD, "Polka\ttype\tmusi_cgenre\nStool\ttype\tsofa\n"][::order]:
        cache.add("dbpedia", content)
    mined = cache.mine("dbpedia", ["polka", "stool"])
    assert chain(mined, "polka") == ["dbr:Polka", "dbo:MusicGenre", "dbo:TopicalConcept"]
    assert chain(mined, "stool") == ["dbr:Stool", "dbr:Sofa", "dbr:Furniture"]
