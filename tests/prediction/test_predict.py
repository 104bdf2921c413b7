import json
import random
from statistics import fmean

import numpy as np
import pytest

from benchmarks import tasks
from benchmarks.harness import made_up_word
from kgcache import KGCache, caching, limits
from kgcache.errors import InvalidInput
from kgcache.settings import Settings
from kgcache.sources.cache.importing import import_files
from kgcache.text.analysis import analyze
from kgcache.text.prediction import predict, predictor, regression
from kgcache.text.prediction.features import GROUP_SHIFT, GROUPS
from kgcache.text.prediction.reader import read_names

HOUSE = [
    ("apple", "fridge"),
    ("cheese", "fridge"),
    ("clean shirt", "wardrobe"),
    ("clean jeans", "wardrobe"),
    ("dirty socks", "hamper"),
    ("dirty dress", "hamper"),
]


def answers(cache, samples, objects, tree="default", **options):
    return cache.predict(tree, samples, objects, **options)["predictions"]


def labels(*arguments, **options):
    return [answer["label"] for answer in answers(*arguments, **options)]


def rule(cache, samples):
    return cache.predict("default", samples, [])["rules"][0]


def test_classes_and_words_carry_over_to_new_objects(cache):
    objects = ["pear", "dirty jeans", "clean socks", "pear"]
    found = answers(cache, HOUSE, objects)
    assert [answer["object"] for answer in found] == objects
    assert [answer["label"] for answer in found] == ["fridge", "hamper", "wardrobe", "fridge"]
    assert [sum(answer["probabilities"].values()) for answer in found] == pytest.approx([1] * 4)
    assert found[0]["reason"]["examples"][0]["object"] == "apple"
    assert found[1]["reason"]["words"] > found[1]["reason"]["wordnet"]


def test_an_answer_depends_on_neither_the_order_of_samples_nor_the_other_objects(cache):
    (alone,) = answers(cache, HOUSE, ["dirty jeans"])
    together = answers(cache, HOUSE[::-1], ["hammer", "dirty mug", "dirty jeans"])[2]
    assert together["probabilities"] == pytest.approx(alone["probabilities"], abs=1e-8)


def test_a_tree_that_is_built_again_is_not_answered_from_the_old_one(cache):
    samples = [("blorp", "pack"), ("fnord", "leave")]
    for class_, label in ("trip", "pack"), ("home", "leave"):
        edges = [("blorp", "trip"), ("fnord", "home"), ("quux", class_), ("trip", "all"), ("home", "all")]
        cache.build("again", edges=edges)
        (answer,) = answers(cache, samples, ["quux"], "again")
        assert (answer["label"], answer["classes"]) == (label, [class_])
        cache.trees.delete("again")


def test_letter_case_does_not_matter(cache):
    shouted = [(name.upper(), label.title() if at % 2 else label) for at, (name, label) in enumerate(HOUSE)]
    (plain,), (loud,) = answers(cache, HOUSE, ["pear"]), answers(cache, shouted, ["Pear"])
    assert {y.lower(): p for y, p in loud["probabilities"].items()} == pytest.approx(plain["probabilities"])


@pytest.mark.parametrize(
    "apple, shirt, red_apple, white_shirt, book",
    [
        ("яблоко", "рубашка", "красное яблоко", "белая рубашка", "книга"),
        ("सेब", "कमीज़", "लाल सेब", "सफ़ेद कमीज़", "किताब"),
        ("苹果", "衬衫", "红苹果", "白衬衫", "书"),
    ],
)
def test_names_in_other_scripts_are_compared_by_their_words(
    cache, apple, shirt, red_apple, white_shirt, book
):
    found = answers(cache, [(apple, "fridge"), (shirt, "wardrobe")], [red_apple, white_shirt, book])
    assert [answer["label"] for answer in found[:2]] == ["fridge", "wardrobe"]
    assert [answer["novel"] for answer in found] == [False, False, True]


def test_each_share_is_what_ridge_regression_on_the_features_gives(cache, monkeypatch):
    """The reasons come from the dual form. Here the weights are solved for directly."""
    monkeypatch.setattr(regression, "_LOG_PRIORS", np.array([0, -np.inf, -np.inf]))
    weights = regression.PLAIN._replace(label_names=0)
    monkeypatch.setattr(predictor, "PLAIN", weights)
    (answer,) = answers(cache, HOUSE, ["dirty jeans"])

    names = read_names(cache.abstractor(), cache.lexicon, [*(name for name, _ in HOUSE), "dirty jeans"])
    each = [name.features() for name in names]
    rows = [dict(zip(np.frombuffer(f.ids, np.int64), np.frombuffer(f.values), strict=True)) for f in each]
    ids = np.array(sorted(set().union(*rows)))
    features = np.array([[*(row.get(id, 0) for id in ids), 1] for row in rows], float)
    layers, groups = cache.tree().depth - 1, ids >> GROUP_SHIFT
    variances = np.append(
        np.array([*weights.lexicon, *[weights.layers / layers] * layers])[groups], regression._BIAS
    )
    seen, targets = features[:-1], np.array([label == "hamper" for _, label in HOUSE]) - 1 / 3
    terms = features[-1] * np.linalg.solve(seen.T @ seen + np.diag(1 / variances), seen.T @ targets)
    shares, reason = np.bincount(groups, terms[:-1]), answer["reason"]

    assert answer["label"] == "hamper"
    assert reason["layers"] == pytest.approx(shares[len(GROUPS) :], abs=1e-6)
    assert (reason["wordnet"], reason["words"]) == pytest.approx(
        (sum(shares[:4]), sum(shares[4:7])), abs=1e-6
    )
    assert (reason["baseline"], reason["score"]) == pytest.approx(
        (1 / 3 + terms[-1], 1 / 3 + terms.sum()), abs=1e-6
    )


def test_an_object_like_no_example_is_marked_and_gets_the_base_rates(cache):
    samples = [("apple", "bowl"), ("pear", "bowl"), ("plum", "bowl"), ("shirt", "closet")]
    nonsense, unrelated, fruit = answers(cache, samples, ["zorkmid", "volcano", "peach"])
    assert (nonsense["novel"], unrelated["novel"], fruit["novel"]) == (True, True, False)
    assert nonsense["probabilities"] == pytest.approx({"bowl": 0.75, "closet": 0.25}, abs=0.02)
    assert nonsense["reason"]["examples"] == []


def test_an_example_keeps_its_own_label_and_repeats_give_frequencies(cache):
    fruit = [(name, "fridge") for name in ("apple", "pear", "plum", "peach", "cherry")]
    samples = [*fruit, ("Banana", "counter"), *[("mug", "sink")] * 70, *[("mug", "shelf")] * 30]
    banana, mug = answers(cache, samples, ["banana", "mug"])
    assert (banana["label"], banana["reason"]["times_seen"]) == ("counter", 1)
    assert mug["probabilities"]["sink"] == pytest.approx(0.7, abs=0.01)


def test_a_label_s_own_name_counts(cache):
    samples = [("zorkmid", "shoe rack"), ("frobnitz", "fruit bowl")]
    assert labels(cache, samples, ["sandals", "apple"]) == ["shoe rack", "fruit bowl"]


def test_one_sample_is_enough(cache):
    answer = cache.predict("default", [("apple", "fridge")], ["pear", "42", "?"])
    assert [each["probabilities"] for each in answer["predictions"]] == [{"fridge": 1}] * 3


def test_a_user_s_classes_outweigh_wordnet(cache):
    trip, home = ["apple", "shirt", "tent", "banana", "blorp"], ["pear", "blouse", "sofa", "plum", "fnord"]
    edges = [(name, "trip") for name in trip] + [(name, "home") for name in home]
    cache.build("packing", edges=[*edges, ("trip", "all"), ("home", "all")])
    samples = [("apple", "pack"), ("tent", "pack"), ("blouse", "leave"), ("sofa", "leave")]
    assert (
        labels(cache, samples, ["shirt", "blorp", "pear", "fnord"], "packing") == ["pack"] * 2 + ["leave"] * 2
    )


def test_a_kept_name_has_no_classes_but_is_still_understood(cache):
    cache.build("keeping", base="default", keep=["pear"])
    (answer,) = answers(cache, HOUSE, ["pear"], "keeping")
    assert (answer["label"], answer["classes"], answer["novel"]) == ("fridge", [], False)
    assert not any(answer["reason"]["layers"])


@pytest.mark.parametrize("sets", [False, True])
def test_conceptnet_s_classes_carry_over(tmp_path, sets):
    cache = KGCache(tmp_path / "home")
    cache.settings = Settings(home=cache.settings.home, offline=True)
    kinds = {"drink": ("blorp", "quux", "zib"), "tool": ("fnord", "wug", "dax")}
    (file := tmp_path / "isa.csv").write_text("".join(f"{n},{kind}\n" for kind in kinds for n in kinds[kind]))
    import_files(cache.settings, "conceptnet", [file])
    cache.build("mined", objects=[*kinds["drink"], *kinds["tool"]], source="conceptnet", sets=sets)
    found = answers(cache, [("blorp", "cellar"), ("fnord", "shed")], ["quux", "wug"], "mined")
    assert [(answer["label"], answer["novel"]) for answer in found] == [("cellar", False), ("shed", False)]


def test_a_label_for_every_sample_gives_the_nearest_example_s(cache):
    samples = [("apple", "1"), ("hammer", "2"), ("shirt", "3")]
    assert labels(cache, samples, ["wrench", "blouse", "pear"]) == ["2", "3", "1"]


def test_the_rule_alone_encodes_nothing(cache):
    unusable = object()
    found = predict(cache.abstractor(), HOUSE, [], unusable)
    assert found.predictions == [] and "food → fridge" in found.rules[0].text


def test_answers_are_the_same_whatever_is_cached(cache, monkeypatch):
    objects = ["red pear", "red " * 40 + "pear", "ﷺ" * 20]
    first = answers(cache, HOUSE, objects)
    assert [answer["label"] for answer in first[:2]] == ["fridge", "fridge"]
    assert answers(cache, HOUSE, objects) == first
    monkeypatch.setattr(caching, "BUDGET", 5_000)  # The caches are now emptied many times in one request.
    caching.clear_all()
    assert answers(cache, HOUSE, objects) == first


def test_a_listed_name_is_the_object_that_abstraction_takes_it_for(cache):
    """Prediction looks such a name up, and does not search it for mentions."""
    listed = cache.tree().listed
    names = random.Random(0).sample(sorted(listed), 500)
    assert list(cache.abstractor().entries(names)) == [listed[name] for name in names]


def test_labels_that_json_must_escape_do_not_overfill_the_reply(cache, monkeypatch):
    monkeypatch.setattr(limits, "REPLY_BYTES", 40_000)
    samples = [(f"cup {number}", '"' * 190 + str(number)) for number in range(20)]
    found = answers(cache, samples, [f"mug {number}" for number in range(10)])
    assert len(json.dumps([answer["probabilities"] for answer in found])) <= 20_000


def test_a_tree_of_the_root_alone_leaves_the_lexicon_to_decide(cache):
    cache.build("flat", objects=["apple", "shirt"], depth=1)
    assert labels(cache, HOUSE, ["pear"], "flat") == ["fridge"]


def test_the_rule_has_classes_words_and_exceptions(cache):
    assert set(rule(cache, HOUSE)["text"].split("; ")) == {
        "dirty clothing → hamper",
        "food → fridge",
        "clean clothing → wardrobe",
    }
    fruit = [(name, "bowl") for name in ("apple", "pear", "plum", "peach")]
    found = rule(cache, [*fruit, ("cherry", "fridge"), ("hammer", "shed"), ("wrench", "shed")])
    assert found["text"].endswith("fruit → bowl; except cherry → fridge")


def test_rules_are_in_order_of_the_code_length_that_the_analysis_gives(cache):
    samples = [*HOUSE, ("pear", "bowl"), ("plum", "fridge"), ("apple", "fridge")]
    rules, layers = cache.predict("default", samples, [])["rules"], analyze(cache.tree(), samples).layers
    assert [found["bits"] for found in rules] == sorted(found["bits"] for found in rules)
    tables = [found for found in rules if found["layer"]]
    assert len(tables) > 1
    assert [table["bits"] for table in tables] == pytest.approx(
        [layers[t["layer"]].rule_bits for t in tables]
    )


@pytest.mark.parametrize("count", [200, 1500])  # fitted all at once, and on neighbours
def test_probabilities_follow_the_noise_in_the_labels(cache, count):
    rng, kinds = random.Random(0), {"apple": "ab", "hammer": "ba"}

    def drawn(numbers, noise):
        names = [(made_up_word(number), rng.choice(sorted(kinds))) for number in numbers]
        return [(f"{word} {kind}", kinds[kind][rng.random() < noise]) for word, kind in names]

    objects = [name for name, _ in drawn(range(count, count + 40), 0)]
    for noise in (0, 0.25):
        found = answers(cache, drawn(range(count), noise), objects)
        usual = fmean(answer["probabilities"][kinds[answer["object"].split()[1]][0]] for answer in found)
        assert usual == pytest.approx(1 - noise, abs=0.08)


def test_a_rare_word_is_found_among_many_examples(cache):
    mugs = [(f"{made_up_word(number)} mug", "shelf") for number in range(600)]
    dirty = [(f"dirty {name}", "sink") for name in ("plate", "fork", "pan", "bowl", "spoon", "knife")]
    clean = [(name, "shelf") for name in ("plate", "fork", "pan", "bowl", "spoon", "knife")]
    assert labels(cache, mugs + dirty + clean, ["dirty ladle", "blue mug"]) == ["sink", "shelf"]


def test_with_very_many_labels_only_the_likeliest_are_listed(cache):
    samples = [
        (f"{made_up_word(n * 7919)} {kind}", f"bin {n}") for n in range(400) for kind in ("cup", "hat")
    ]
    asked = [f"{made_up_word(n * 7919)} apple" for n in (3, 250)]
    found = answers(cache, samples, asked)
    assert [answer["label"] for answer in found] == ["bin 3", "bin 250"]
    assert sum(found[0]["probabilities"].values()) == pytest.approx(1, abs=1e-5)
    answer = cache.predict("default", samples, asked * 500)
    assert len(answer["predictions"][0]["probabilities"]) == answer["labels_listed"] < answer["labels"] == 400


@pytest.mark.parametrize(
    "samples, objects, message",
    [
        ([], ["pear"], "samples"),
        ([("apple",)], ["pear"], "samples"),
        ([("apple", " ")], ["pear"], "samples"),
        (HOUSE, "pear", "objects"),
        (HOUSE, ["x" * 201], "200"),
        (HOUSE, ["pear"] * 10_001, "10"),
    ],
)
def test_bad_input_is_refused(cache, samples, objects, message):
    with pytest.raises(InvalidInput, match=message):
        cache.predict("default", samples, objects)


def scores(cache, some, **options):
    """The accuracy, and the mean probability of the predicted labels."""
    found = [
        (answer["label"] == label, answer["probabilities"][answer["label"]])
        for task in some
        for answer, (_, label) in zip(
            answers(cache, task.seen, [name for name, _ in task.unseen], **options), task.unseen, strict=True
        )
    ]
    return np.mean(found, axis=0)


def test_it_does_well_on_tidybot_s_development_half(cache, data):
    accuracy, confidence = scores(cache, tasks.tidybot(data, "dev"))
    assert accuracy > 0.85 and abs(confidence - accuracy) < 0.06


def test_the_encoder_helps_and_stays_calibrated(encoded):
    some = tasks.households(seed=1, draws=1)
    (plain, _), (accuracy, confidence) = scores(encoded, some), scores(encoded, some, encoder=True)
    assert accuracy > max(0.77, plain + 0.03) and abs(confidence - accuracy) < 0.06


def test_the_encoder_has_its_share_in_the_reason(encoded):
    samples = [("beer", "cellar"), ("wine", "cellar"), ("laptop", "desk"), ("printer", "desk")]
    (answer,) = answers(encoded, samples, ["Budweiser"], encoder=True)
    assert answer["label"] == "cellar" and answer["reason"]["encoder"] > 0.03
    many = samples + [(f"{made_up_word(number)} hammer", "shed") for number in range(260)]
    assert labels(encoded, many, ["Budweiser beer", "wrench"], encoder=True) == ["cellar", "shed"]
