import gzip

import numpy as np
import pytest

from kgcache.errors import InvalidInput
from kgcache.policy.embeddings import Embeddings, read

GLOVE = "apple 2 0 0 0\nwashing_machine 0 3 0 0\npie 0 0 1 0\n"


def test_a_random_vector_depends_on_the_word_and_the_seed_alone():
    # Stored policies rely on these very numbers.
    assert Embeddings(3, seed=1).vector("apple").tolist() == pytest.approx([0.6173, 1.078, 1.207], abs=1e-4)
    vectors = np.stack(
        [Embeddings(512, seed).vector(word) for seed in (0, 1) for word in ("apple", "apples")]
    )
    assert vectors @ vectors.T / 512 == pytest.approx(np.eye(4), abs=0.15)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("glove.txt", GLOVE.encode()),
        ("word2vec.txt", f"3 4\n{GLOVE}".replace("\n", " \n").encode()),
        ("windows.txt", f"3 4\n\n{GLOVE}\n".replace("\n", "\r\n").encode("utf-8-sig")),
        ("tabs.txt", GLOVE.replace(" ", "\t").encode()),
        ("cased.txt", f"Apple 0 0 0 9\n{GLOVE}APPLE 0 0 9 9\n".encode()),
        ("accents.txt", f"píe 9 9 0 0\n{GLOVE}pié 9 0 0 0\nwashing-machine 1 1 1 1\npie 1 1 1 1\n".encode()),
        ("no-plain.txt", f"{GLOVE}pié 9 0 0 0\n".replace("pie", "Pie").encode()),
        (
            "spaces.txt",
            f"\xa0 1 1 1 1\n2\u20091 1 1 1 1\npie\x85 1 1 1 1\n{GLOVE}apple\xa0 1 1 1 1\n".encode(),
        ),
        ("multilingual.txt", f"/c/fr/pie 1 1 1 1\n/c/en/{GLOVE}".encode()),
        ("numberbatch.txt.gz", gzip.compress(f"3 4\n{GLOVE}".encode(), mtime=0)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_vector_files_read_alike(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    embeddings = read(tmp_path / name, {"apple", "washing machine", "pie"})
    assert {word: vector.tolist() for word, vector in embeddings.table.items()} == {
        "apple": [2, 0, 0, 0],
        "washing machine": [0, 2, 0, 0],
        "pie": [0, 0, 2, 0],
    }


def test_phrases_and_class_sets_are_means_and_other_words_are_seeded(tmp_path):
    (tmp_path / "v.txt").write_text(GLOVE)
    embeddings = read(tmp_path / "v.txt", seed=3)
    assert embeddings.phrase("apple pie").tolist() == [1, 0, 1, 0]
    assert embeddings.mean(["apple", "washing machine"]).tolist() == [1, 1, 0, 0]
    assert embeddings.phrase("apple tart").tolist() == Embeddings(4, 3).vector("apple tart").tolist()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no vector"),
        (b"apple 1 2 3\npear 1 2\n", "line 2 is not a word and 3 numbers"),
        (b"apple 1 2 3\npear 1\n", "line 2 is not a word and 3 numbers"),
        (b"apple 1 2 3\npear 1 2 3 4\n", "line 2 is not a word and 3 numbers"),
        (b"apple 1 nan\n", "not finite"),
        (b"apple,1,2\n", "line 1"),
        (b"My word vectors\napple 1 2\n", "line 1"),
        (b"1 2\napple \xff\xfe\x80\x3f\x00\x00", "UTF-8"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, data, cause):
    (tmp_path / "v.txt").write_bytes(data)
    with pytest.raises(InvalidInput, match=cause):
        read(tmp_path / "v.txt", {"apple", "pear"})
