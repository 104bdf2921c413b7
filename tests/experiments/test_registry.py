import pytest

from kgcache.errors import KGCacheError
from kgcache.experiments.registry import configure


def test_flags_win_over_the_file_and_the_file_over_quick(tmp_path):
    file = tmp_path / "toy.toml"
    file.write_bytes(b'\xef\xbb\xbfseeds = 7\r\n\r\nembedding = 8\r\nmethods = ["sum"]\r\n')
    toy = configure("toy", file, quick=True, seeds=4)
    assert (toy.seeds, toy.embedding, toy.methods, toy.length) == (4, 8, ("sum",), 0.1)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"seed = 3", "Unknown field 'seed'.*seeds"),
        (b"seeds = 0", "`seeds` .* 1"),
        (b"learning_rate = nan", "`learning_rate` .*finite"),
        (b'methods = ["resid"]', "methods.*'residual'"),
        (b"seeds: 3", "line 1.*TOML"),
        ("seeds = 3".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_mistake_in_a_settings_file_is_named(tmp_path, content, message):
    (tmp_path / "toy.toml").write_bytes(content)
    with pytest.raises(KGCacheError, match=message):
        configure("toy", tmp_path / "toy.toml")


def test_an_unknown_experiment_suggests_the_nearest():
    with pytest.raises(KGCacheError, match="Nearest: wordcraft"):
        configure("worldcraft")
