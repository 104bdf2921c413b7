import json
import random
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from msgspec import structs
from safetensors.numpy import load_file, save_file

from kgcache import limits
from kgcache.errors import InvalidInput, TooLarge
from kgcache.policy import bundle as bundles
from kgcache.policy.bundle import SHIPPED, check, load


@pytest.fixture
def refused(tmp_path):
    def attempt(data, cause=None):
        (tmp_path / "damaged").write_bytes(data)
        with pytest.raises(InvalidInput, match=cause):
            check(tmp_path / "damaged")

    return attempt


def test_a_bundle_holds_its_tree_and_how_it_was_trained(bundle, tree, trainer):
    manifest = check(bundle)
    summary = json.loads(json.dumps(manifest.summary()))
    assert manifest.tree == tree
    assert summary["id"] == trainer.bundle().manifest.id
    assert summary["hyperparameters"] == trainer.hyper.model_dump()
    assert summary["training"]["steps"] == sum(episode.steps for episode in trainer.curve)
    assert load(bundle).dumps() == bundle.read_bytes()


def test_the_id_follows_the_weights_and_not_the_record(bundle):
    sound = load(bundle)
    training = structs.replace(sound.settings.training, games=1)
    noted = replace(sound, settings=structs.replace(sound.settings, training=training))
    moved = replace(sound, arrays=sound.arrays | {"head.bias": sound.arrays["head.bias"] + 1})
    assert noted.manifest.id == sound.manifest.id != moved.manifest.id


def test_checking_and_acting_need_no_torch(bundle):
    code = f"""
import sys
from kgcache.policy.agent import Agent, Step
Agent.load({str(bundle)!r}).act(Step(observation="", commands=["take peach"]))
print("torch" in sys.modules)"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


@pytest.mark.parametrize("path", sorted(SHIPPED.iterdir()), ids=lambda path: path.stem)
def test_a_shipped_policy_is_small_and_was_trained_with_this_linker(path):
    assert path.stat().st_size <= 5_000_000
    assert check(path).warning is None


def test_a_flipped_bit_or_a_cut_is_refused_wherever_it_falls(bundle, refused):
    data, rng = bundle.read_bytes(), random.Random(0)
    header = 8 + int.from_bytes(data[:8], "little")
    for at in [*range(0, header, 9), *rng.sample(range(len(data)), 60), len(data) - 1]:
        refused(data[:at] + bytes([data[at] ^ 1 << rng.randrange(8)]) + data[at + 1 :])
        refused(data[:at])
    refused(data + b"\0")


@pytest.mark.parametrize("data", [b"", b"PK\x03\x04" + bytes(99), b"\x80\x04}\x94.", b"{}", b"\xff" * 64])
def test_other_files_are_refused(refused, data):
    refused(data, "not a sound policy bundle")


def test_another_model_is_refused(refused, tmp_path, bundle):
    save_file(load_file(bundle), tmp_path / "other")
    refused((tmp_path / "other").read_bytes(), "some other model")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda a: {"head.bias": a["head.bias"] * np.nan}, "not finite"),
        (lambda a: {"head.weight": np.full_like(a["head.weight"], -np.inf)}, "not finite"),
        (lambda a: {"head.weight": np.full_like(a["head.weight"], 1e30)}, "is past"),
        (lambda a: {"head.weight": a["head.weight"][1:]}, "shape"),
        (lambda a: {"head.weight": a["head.weight"].astype(np.float64)}, "not floats"),
        (lambda a: {"../../elsewhere": a["head.bias"]}, "out of place"),
    ],
)
def test_bad_arrays_are_refused_even_with_a_right_checksum(bundle, refused, change, cause):
    sound = load(bundle)
    refused(replace(sound, arrays=sound.arrays | change(sound.arrays)).dumps(), cause)


@pytest.mark.parametrize("field", ["layers", "hidden", "embedding_size"])
def test_sizes_are_refused_before_anything_is_allocated(bundle, refused, field):
    sound = load(bundle)
    refused(replace(sound, settings=structs.replace(sound.settings, **{field: 10**12})).dumps(), field)


def test_the_networks_must_fit_the_tree(bundle, refused):
    sound = load(bundle)
    flat = structs.replace(sound.tree, layers=sound.tree.layers[-1:], objects=(), anchors={})
    refused(replace(sound, tree=flat).dumps(), "networks for a tree of 1 layers")


def test_a_newer_format_asks_for_an_upgrade(bundle, refused, monkeypatch):
    sound = load(bundle)
    with monkeypatch.context() as patch:
        patch.setattr(bundles, "VERSION", bundles.VERSION + 1)
        data = sound.dumps()
    refused(data, "Upgrade kgcache")


def test_a_file_past_the_limit_or_absent_is_refused(tmp_path):
    with (tmp_path / "large").open("wb") as file:
        file.truncate(limits.BUNDLE_BYTES + 1)
    with pytest.raises(TooLarge):
        check(tmp_path / "large")
    for path in tmp_path / "absent", tmp_path:
        with pytest.raises(InvalidInput, match="Cannot read"):
            check(path)
