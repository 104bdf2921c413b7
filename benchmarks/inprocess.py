"""In-process abstraction beside spaCy's tagger with NLTK's WordNet, and how its time and memory grow.

The comparison needs spaCy, its en_core_web_sm model, and NLTK's wordnet corpus; it is skipped without them.
"""

import random
from collections.abc import Callable, Sequence
from functools import partial
from importlib.util import find_spec
from time import thread_time

import psutil

from benchmarks.harness import arguments, made_up_word, medians, recorded_steps, whole_step
from kgcache import limits
from kgcache.lexicon import ENGLISH
from kgcache.text.abstractor import Abstractor
from kgcache.trees.building.build import build_tree
from kgcache.trees.default import default_tree
from kgcache.trees.spec import TreeSpec

# On a busy machine, long calls wait for the processor more often than short ones, which would bend ratios.
cpu_medians = partial(medians, clock=thread_time)


def spacy_and_nltk(depth: int) -> Callable[[Sequence[str]], list[list[str]]]:
    """The baseline that a user would write. Each noun takes its first sense, cut at `depth` levels."""
    import spacy
    from nltk.corpus import wordnet as corpus

    tagger = spacy.load("en_core_web_sm", exclude=["parser", "ner", "lemmatizer"])

    def abstract(texts: Sequence[str]) -> list[list[str]]:
        states = []
        for document in tagger.pipe(texts):
            rows = []
            for token in document:
                senses = corpus.synsets(token.text, "n") if token.pos_ == "NOUN" else []
                path = [sense.lemma_names()[0] for sense in senses[0].hypernym_paths()[0]] if senses else []
                words = [path[min(level, len(path) - 1)] if path else token.text for level in range(depth)]
                rows.append([word + token.whitespace_ for word in reversed(words)])
            states.append(["".join(layer) for layer in zip(*rows, strict=True)])
        return states

    return abstract


def compare(abstractor: Abstractor, inputs: dict[str, list[list[str]]]) -> None:
    calls: dict[str, Callable[[list[str]], object]] = {"kgcache": abstractor.encode}
    if find_spec("en_core_web_sm"):
        calls["spaCy + NLTK"] = spacy_and_nltk(abstractor.tree.depth)
    for title, batches in inputs.items():
        cpu_medians(calls, batches, rounds=1)  # Both sides have now met every word.
        apart = {name: cpu_medians({name: call}, batches, rounds=1)[name] for name, call in calls.items()}
        report(f"{title}, each in its own loop", apart)
        if len(calls) > 1:  # Each call now starts with the processor's caches full of the other's data.
            report(f"{title}, taking turns", cpu_medians(calls, batches, rounds=1))


def report(title: str, seconds: dict[str, float]) -> None:
    figures = [f"{name} {median * 1e6:,.0f} µs" for name, median in seconds.items()]
    ratios = [f"{median / seconds['kgcache']:.0f}×" for name, median in seconds.items() if name != "kgcache"]
    print(f"{title}: {', '.join(figures + ratios)}")


def growth(title: str, small: Callable[[], object], large: Callable[[], object]) -> None:
    once, tenfold = cpu_medians(
        {"small": lambda _: small(), "large": lambda _: large()}, range(7), rounds=1
    ).values()
    print(f"  {title:28} {once * 1e3:8.2f} ms {tenfold * 1e3:8.2f} ms {tenfold / once:5.1f}×")


def scale(abstractor: Abstractor, step: list[str]) -> None:
    print("Ten times the input:")
    units = {
        "prose": step[0] + " ",
        "one long word": "x",
        "one word repeated": "ox ",
        "one hyphenated word": "ox-",
        "only adjectives": "red ",
        "only cue words": "cut toy Dogs into water ",
        "one long path": "a.b/",
        "only punctuation": "!?-'.",
        "only spaces": " ",
        "only accents": "\u0301\u0316",
    }
    for title, unit in units.items():
        text = (unit * limits.TEXT_CHARS)[: limits.TEXT_CHARS]
        growth(
            title, partial(abstractor.encode, [text[: len(text) // 10]]), partial(abstractor.encode, [text])
        )
    batch = (step * 1000)[:1000]
    growth("texts in a batch", partial(abstractor.encode, batch[:100]), partial(abstractor.encode, batch))

    names = random.Random(0).sample(ENGLISH.wordnet.object_names(), 5000)
    trees = [build_tree(TreeSpec(objects=objects)) for objects in (names[:500], names)]
    growth("objects: a step", *(partial(Abstractor(tree).encode, step) for tree in trees))
    growth("objects: a new abstractor", *(partial(Abstractor, tree) for tree in trees))


def memory(abstractor: Abstractor, step: list[str], words: int) -> None:
    def megabytes() -> str:
        return f"{psutil.Process().memory_info().rss / 1e6:.0f}"

    readings, started = [], thread_time()
    for start in range(0, words, 1000):
        if start % (words // 5) == 0:
            readings.append(megabytes())
        abstractor.encode([" ".join(map(made_up_word, range(start, start + 1000)))])
    each = (thread_time() - started) / words
    print(f"MB over {words:,} new words ({each * 1e6:.0f} µs each): {', '.join(readings)}, {megabytes()}")

    readings, started = [], thread_time()
    for number in range(1000):
        if number % 200 == 0:
            readings.append(megabytes())
        Abstractor(abstractor.tree).encode(step[-3:])
    each = (thread_time() - started) / 1000
    print(f"MB over 1,000 new abstractors ({each * 1e3:.1f} ms each): {', '.join(readings)}, {megabytes()}")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--only", choices=["speed", "growth", "memory"], help="run one part")
    parser.add_argument("--words", type=int, default=1_000_000, help="made-up words for the memory part")
    options = parser.parse_args()
    steps = [whole_step(step) for step in recorded_steps(options.data)[::3]]
    abstractor = Abstractor(default_tree())
    if options.only in (None, "speed"):
        compare(abstractor, {"A description": [step[:1] for step in steps], "A whole step": steps})
    if options.only in (None, "growth"):
        scale(abstractor, steps[0])
    if options.only in (None, "memory"):
        memory(abstractor, steps[0], options.words)


if __name__ == "__main__":
    main()
