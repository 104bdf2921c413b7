import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from benchmarks import tasks
from benchmarks.encoder import shops
from benchmarks.server import KGCACHE
from kgcache import KGCache
from kgcache.errors import DamagedStore, InvalidInput, SourceUnavailable
from kgcache.settings import Settings
from kgcache.sources.cache import upkeep
from kgcache.sources.cache.edge_files import Imports
from kgcache.sources.cache.importing import import_files
from kgcache.sources.encoder.importing import CHECKSUM, REPOSITORY, REVISION, import_encoder
from kgcache.sources.encoder.model import Encoder
from kgcache.sources.encoder.stored import StoredEncoder
from kgcache.trees.browse.objects import review
from kgcache.trees.formats.document import dumps, loads
from kgcache.trees.measuring.scores import leave_one_out

BOTH = ["wordnet", "encoder"]
SHOP = ["beer", "wine", "cola", "potato chips", "pretzels", "popcorn", "shirt", "laptop", "finger", "cheek"]


@pytest.fixture
def hub(encoder_folder):
    """A hub on loopback, with the files that it serves."""
    files = {
        name: (encoder_folder / name).read_bytes() for name in ("tokenizer.json", "onnx/model_quantized.onnx")
    }

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            body = files.get(self.path.removeprefix(f"/{REPOSITORY}/resolve/{REVISION}/"), b"")
            self.send_response(200 if body else 404)
            for header in (
                ("Content-Length", len(body)),
                ("ETag", f'"{len(body)}"'),
                ("X-Repo-Commit", REVISION),
            ):
                self.send_header(*header)
            self.end_headers()
            return body

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}", files
        server.shutdown()


def test_it_is_downloaded_once_and_only_if_its_checksum_is_right(hub, tmp_path):
    url, files = hub
    environment = os.environ | {
        "HF_ENDPOINT": url,
        "HF_HOME": str(tmp_path / "hub"),
        "KGCACHE_HOME": str(tmp_path),
    }

    def run():
        return subprocess.run(
            [*KGCACHE, "sources", "import", "encoder"], env=environment, capture_output=True, text=True
        )

    files["tokenizer.json"] += b" "
    assert "checksum" in run().stderr and not StoredEncoder(tmp_path).describe()
    files["tokenizer.json"] = files["tokenizer.json"][:-1]
    assert run().returncode == 0
    assert import_encoder(Settings(home=tmp_path, offline=True)).sha256 == CHECKSUM


def test_offline_nothing_is_downloaded(tmp_path, encoder_folder):
    with pytest.raises(SourceUnavailable, match="import encoder FOLDER"):
        import_encoder(Settings(home=tmp_path, offline=True))


def test_a_wrong_folder_changes_nothing_and_another_encoder_is_flagged(tmp_path, encoder_folder):
    settings, folder = Settings(home=tmp_path / "home"), tmp_path / "mine"
    pinned = import_encoder(settings, [encoder_folder])
    with pytest.raises(InvalidInput, match=r"tokenizer\.json"):
        import_encoder(settings, [folder])
    folder.mkdir()
    (folder / "tokenizer.json").write_bytes((encoder_folder / "tokenizer.json").read_bytes() + b"\n")
    (folder / "model.onnx").write_bytes(b"version https://git-lfs.github.com/spec/v1")
    with pytest.raises(InvalidInput, match="cannot be run"):
        import_encoder(settings, [folder])
    assert StoredEncoder(settings.home).describe() == [pinned]

    shutil.copy(encoder_folder / "onnx/model_quantized.onnx", folder / "model.onnx")
    import_encoder(settings, [folder])
    (held,) = [held for held in upkeep.holdings(settings) if held.source == "encoder"]
    assert [about.name for about in held.imports] == ["mine"] and "not the pinned" in held.advice[0]
    upkeep.remove(settings, "encoder", "mine")
    assert not StoredEncoder(settings.home).describe()


def test_damage_is_reported(tmp_path):
    stored = StoredEncoder(tmp_path)
    file = stored.folder / f"{stored.put('name', b'tokenizer', b'weights').id}.zip"
    stored.verify()
    file.write_bytes(file.read_bytes().replace(b"weights", b"weighty"))
    for use in stored.verify, stored.open:
        with pytest.raises(DamagedStore, match="sources import encoder"):
            use()


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(SourceUnavailable, match=r"\[encoder\]"):
        Encoder(b"", b"")


def test_an_ontology_that_was_imported_as_encoder_keeps_working(tmp_path):
    cache, file = KGCache(tmp_path), tmp_path / "a.obo"
    file.write_text(
        "format-version: 1.2\n\n[Term]\nid: A:1\nname: blorp\nis_a: A:2\n\n[Term]\nid: A:2\nname: gizmo\n"
    )
    import_files(cache.settings, "old", [file])
    Imports(tmp_path, "old").folder.rename(Imports(tmp_path, "encoder").folder)
    assert cache.build("t", objects=["blorp"], source="encoder")["coverage"]["placed"] == 1


def test_a_vector_does_not_depend_on_the_names_beside_it(encoder_folder):
    files = [(encoder_folder / name).read_bytes() for name in ("tokenizer.json", "onnx/model_quantized.onnx")]
    alone, together = (
        Encoder(*files).encode(["toy car"]),
        Encoder(*files).encode(["red apple", "toy car", "a"]),
    )
    assert np.array_equal(alone[0], together[1])


def classes(tree, name):
    return [found.label for found in tree.classes(tree.listed[name].leaf)]


def test_it_places_what_wordnet_lacks_and_lists_its_guesses(encoded):
    encoded.build("shop", objects=[*SHOP, "Budweiser", "Cheetos", "qzxv"], source=BOTH)
    encoded.build("plain", objects=[*SHOP, "Budweiser", "Cheetos", "qzxv"])
    tree, plain = encoded.tree("shop"), encoded.tree("plain")
    assert "drink" in classes(tree, "budweiser") and "food" in classes(tree, "cheetos")
    assert all(tree.listed[name].concept == plain.listed[name].concept for name in SHOP)
    doubts = {item.name: item for item in review(tree).items}
    assert doubts["Budweiser"].status == "guessed" and "beer" in doubts["Budweiser"].reason
    assert doubts["qzxv"].status == "unknown"
    assert any("MiniLM" in licence for licence in tree.licences)

    encoded.build("again", objects=["qzxv", "Cheetos", "Budweiser", *SHOP[::-1]], source=BOTH)
    assert encoded.tree("again").id == tree.id


def test_its_tree_is_served_and_corrected_without_it(encoded, cache):
    encoded.build("bar", objects=[*SHOP, "Budweiser"], source=BOTH)
    cache.trees.put("bar", loads(dumps(encoded.tree("bar"))))
    assert cache.abstract("a Budweiser", "bar") == encoded.abstract("a Budweiser", "bar")
    cache.build("mended", base="bar", senses={"Budweiser": "wn:lager.n.02"})
    with pytest.raises(SourceUnavailable, match="sources import encoder"):
        cache.build("more", base="bar", objects=["Heineken"])


def test_it_places_names_among_a_user_s_own_classes(encoded):
    edges = [(name, "cellar") for name in ("beer", "lager", "ale")] + [
        (name, "desk") for name in ("laptop", "mouse")
    ]
    encoded.build(
        "own", edges=[*edges, ("cellar", "all"), ("desk", "all")], objects=["Budweiser"], source=BOTH
    )
    tree = encoded.tree("own")
    assert tree.depth == 2 and classes(tree, "budweiser")[0] == "cellar"


@pytest.mark.parametrize("sets", [False, True])
def test_it_follows_conceptnet(encoded, tmp_path, sets):
    kinds = {"drink": ("beer", "lager", "ale"), "tool": ("hammer", "saw", "drill")}
    (file := tmp_path / "isa.csv").write_text("".join(f"{n},{kind}\n" for kind in kinds for n in kinds[kind]))
    import_files(encoded.settings, "conceptnet", [file])
    offline = KGCache(encoded.settings.home)
    offline.settings = Settings(home=encoded.settings.home, offline=True)
    names = [*kinds["drink"], *kinds["tool"], "Budweiser"]
    offline.build(f"cn{sets:d}", objects=names, source=["conceptnet", "encoder"], sets=sets)
    assert "drink" in classes(offline.tree(f"cn{sets:d}"), "budweiser")


@pytest.mark.parametrize("source", ["encoder", ["encoder", "wordnet"]])
def test_it_must_follow_another_source(cache, source):
    with pytest.raises(InvalidInput, match="wordnet, encoder"):
        cache.build("never", objects=["apple"], source=source)


def gain(encoded, categories):
    for name, source in ("before", "wordnet"), ("after", BOTH):
        encoded.build(name, objects=list(categories), source=source, replace=True)
    return leave_one_out(encoded.tree("after"), categories) - leave_one_out(
        encoded.tree("before"), categories
    )


def test_it_improves_shop_lists(encoded):
    assert np.mean([gain(encoded, categories) for categories in shops("tuning").values()]) > 0.04


def test_it_does_no_harm_to_everyday_names(encoded, data):
    assert gain(encoded, tasks.things(data)) >= 0
