import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from zipfile import ZipFile

import pytest

from kgcache.lexicon import ENGLISH
from kgcache.lexicon.table import INDEX, Table
from kgcache.lexicon.wordnet import ROOT, WordNet

DEBIAN = Path("/usr/share/wordnet")


def build(*flags):
    command = [sys.executable, "-m", "scripts.build_wordnet", "--check", *flags]
    return subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)


def classes(name):
    index = ENGLISH.wordnet
    return {index.label(concept) for concept in index.ancestors(index.everyday_sense(name))}


@pytest.mark.skipif(not DEBIAN.is_dir(), reason="install Debian's wordnet-base")
def test_the_script_rebuilds_the_shipped_index():
    result = build()
    assert result.returncode == 0, result.stderr


def test_the_script_says_what_a_folder_lacks(tmp_path):
    result = build("--wordnet", str(tmp_path))
    assert result.returncode == 1
    assert "has no data.noun" in result.stderr
    assert "Traceback" not in result.stderr


def test_it_is_small_and_carries_its_licence():
    assert INDEX.stat().st_size < 7e6
    assert "Princeton" in INDEX.with_name("LICENSE").read_text()


def test_every_synset_is_there_and_reaches_the_root():
    index = ENGLISH.wordnet
    concepts = {sense for lemma in index.nouns() for sense in index.senses(lemma)}
    concepts = {concept for concept in concepts if concept.startswith("wn:")}
    assert len(concepts) == 82_115
    assert all(ROOT in index.ancestors(concept) for concept in sorted(concepts)[::20])
    assert [concept for concept in concepts if not index.parents(concept)] == [ROOT]


def test_a_synset():
    index = ENGLISH.wordnet
    assert index.senses("apple") == ["wn:apple.n.01", "wn:apple.n.02"]
    assert index.by_offset(7739125) == "wn:apple.n.01"
    assert index.gloss("wn:apple.n.01").startswith("fruit with red or yellow or green skin")
    assert index.label("wn:can_opener.n.01") == "can opener"


@pytest.mark.parametrize("key", ["", "zorkmid", "apple\to", "\ud800", "wn:apple.n.99"])
def test_what_it_lacks(key):
    index = ENGLISH.wordnet
    assert key not in index
    assert (index.senses(key), index.lemmas(key), index.everyday_sense(key)) == ([], [], None)
    assert not index.is_object(key)
    with pytest.raises(KeyError):
        index.parents(key)


@pytest.mark.parametrize(
    ("written", "lemma"),
    [("apples", "apple"), ("knives", "knife"), ("mice", "mouse"), ("berries", "berry"), ("boxes", "box")],
)
def test_plurals(written, lemma):
    assert ENGLISH.wordnet.lemmas(written)[0] == lemma


def test_short_words_are_no_plurals():
    assert ENGLISH.wordnet.lemmas("was") == []
    assert "u" not in ENGLISH.wordnet.lemmas("us")


def test_the_supplement_tells_synonyms_from_nearest_classes():
    index = ENGLISH.wordnet
    flags = [(index.is_supplied(name), index.is_approximate(name)) for name in ("sofa", "bbq", "nightstands")]
    assert flags == [(False, False), (True, False), (True, True)]
    assert "duvet cover" in index.compounds("duvet")


def test_compounds():
    assert "can opener" in ENGLISH.wordnet.compounds("can")
    assert "candle" not in ENGLISH.wordnet.compounds("can")


@pytest.mark.parametrize(
    ("name", "concept"),
    [
        ("plate", "plate.n.04"),
        ("mug", "mug.n.04"),
        ("peeler", "peeler.n.03"),
        ("tuna", "tuna.n.02"),
        ("table", "table.n.02"),
        ("hamper", "hamper.n.02"),
        ("washer", "washer.n.03"),
        ("monitor", "monitor.n.04"),
        ("speakers", "loudspeaker.n.01"),
        ("glasses", "spectacles.n.01"),
        ("shoes", "shoe.n.01"),
        ("nun", "nun.n.01"),
        ("numbers", "number.n.01"),
    ],
)
def test_everyday_senses(name, concept):
    assert ENGLISH.wordnet.everyday_sense(name) == f"wn:{concept}"


def test_objects_are_tangible_wherever_wordnet_files_them():
    index = ENGLISH.wordnet
    names = ["money", "postcard", "milkshake", "coin", "ticket", "trophy", "table", "pants", "socks"]
    assert [name for name in names if not index.is_object(name)] == []
    misfiled = {name for name in index.object_names() if not index.is_tangible(index.everyday_sense(name))}
    assert misfiled == set()


def test_vague_and_abstract_nouns_are_no_objects():
    names = "day days kind nightmare time thing things place way ways west left pair stuff great paris"
    assert list(filter(ENGLISH.wordnet.is_object, names.split())) == []


@pytest.mark.parametrize(
    ("category", "names"),
    [
        ("food", "apple bread cheese soup ketchup almond egg fruit"),
        ("drink", "milkshake juice beer water"),
        ("clothing", "shoe sock helmet necklace handbag"),
        ("kitchenware", "plate mug peeler ladle saucepan"),
        ("vehicle", "car bus train bicycle"),
        ("office supplies", "pencil stapler envelope"),
    ],
)
def test_things_are_grouped_as_a_person_would(category, names):
    assert [name for name in names.split() if category not in classes(name)] == []


def test_mends_drop_wrong_parents_and_keep_a_record():
    index = ENGLISH.wordnet
    assert "container" not in classes("car")
    assert index.hypernyms("wn:footwear.n.02") == ["wn:covering.n.02"]
    assert index.parents("wn:footwear.n.02") == ["wn:footwear.n.01"]
    assert index.is_category("kg:kitchenware")
    assert not index.is_category("wn:chordate.n.01")


@pytest.mark.parametrize("name", ["cues", "plurals", "unmended"])
def test_a_table_finds_every_row_wherever_its_blocks_end(name):
    with ZipFile(INDEX) as archive:
        rows = [line.split("\t") for line in archive.read(f"{name}.tsv").decode().splitlines()]
    table, keys = Table(name), [row[0] for row in rows]
    assert list(table) == [table.row(number) for number in range(len(table))] == rows
    assert [table[key] for key in keys] == [row[1:] for row in rows]
    assert not any(table.get(key + "?") for key in ["", *keys])
    for at in range(len(rows) - 25):
        assert table.between(keys[at], keys[at + at % 25]) == rows[at : at + at % 25]
    assert (table.between("", "~"), table.between("~", "~~"), table.between("", " ")) == (rows, [], [])


def test_threads_agree_while_it_loads():
    index, concepts = WordNet(), ENGLISH.wordnet.senses("head")
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(index.gloss, concepts)) == list(map(ENGLISH.wordnet.gloss, concepts))
