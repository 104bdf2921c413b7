"""Build the shipped WordNet index: `python -m scripts.build_wordnet [--wordnet DIR] [--check]`."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from kgcache.errors import KGCacheError
from kgcache.lexicon.table import INDEX
from kgcache.lexicon.wordnet import default_label
from scripts.wordnet.everyday import Everyday
from scripts.wordnet.hierarchy import Hierarchy
from scripts.wordnet.modifiers import Associates, cues
from scripts.wordnet.nouns import Nouns, read
from scripts.wordnet.supplement import new_names

Row = tuple[str, ...]


def tables(nouns: Nouns) -> dict[str, bytes]:
    """The index's files. `kgcache.lexicon.wordnet` describes their columns."""
    hierarchy = Hierarchy(nouns)
    everyday = Everyday(nouns, hierarchy)
    rows: dict[str, Iterable[Row]] = {
        "concepts": _concepts(hierarchy, everyday),
        "lemmas": _lemmas(nouns, hierarchy, everyday),
        "plurals": ((plural, *bases) for plural, bases in nouns.irregular.items()),
        "adjectives": ((word, "") for word in nouns.adjectives),
        "cues": cues(hierarchy).items(),
        "associates": Associates(nouns, hierarchy, everyday),
        "glosses": hierarchy.glosses.items(),
        "words": ((concept, synset.lex_ids, *synset.words) for concept, synset in nouns.synsets.items()),
        "offsets": ((f"{synset.offset:08}", concept) for concept, synset in nouns.synsets.items()),
        "unmended": (
            (concept, " ".join(synset.hypernyms))
            for concept, synset in nouns.synsets.items()
            if synset.hypernyms != hierarchy.parents[concept]
        ),
    }
    return {f"{name}.tsv": "\n".join(sorted(map("\t".join, table))).encode() for name, table in rows.items()}


def _concepts(hierarchy: Hierarchy, everyday: Everyday) -> Iterator[Row]:
    familiar = Counter(above for concept in everyday.familiar() for above in hierarchy.paths[concept])
    for concept, parents in hierarchy.parents.items():
        flags = "t" * bool(hierarchy.kind(concept)) + "c" * (concept in hierarchy.categories)
        label = "" if hierarchy.labels[concept] == default_label(concept) else hierarchy.labels[concept]
        yield (
            concept,
            flags,
            label,
            " ".join(parents),
            str(hierarchy.breadth[concept]),
            str(familiar[concept]),
        )


def _lemmas(nouns: Nouns, hierarchy: Hierarchy, everyday: Everyday) -> Iterator[Row]:
    for lemma, senses in nouns.senses.items():
        odds = everyday.odds(lemma)
        flags = "o" * everyday.is_object(lemma) + "l" * (lemma in everyday.labelled)
        flags += "p" * ("o" in flags and everyday.is_plain_plural(lemma))
        flags += "a" * (lemma in everyday.modern and everyday.modern[lemma] in hierarchy.categories)
        yield lemma, flags, str(len(senses)), " ".join(odds), _tenths(odds)
    for plural, odds in everyday.plurals().items():
        yield plural, "os", "1", " ".join(odds), _tenths(odds)
    for name, concept, approximate in new_names(nouns, hierarchy):
        yield name, "os" + "a" * approximate, "1", concept, "0"


def _tenths(odds: dict[str, float]) -> str:
    return " ".join(str(round(-10 * score)) for score in odds.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--wordnet", type=Path, default=Path("/usr/share/wordnet"), help="WordNet 3.0's files"
    )
    parser.add_argument("--check", action="store_true", help="write nothing; fail if the index is stale")
    args = parser.parse_args()
    try:
        files = tables(read(args.wordnet))
    except KGCacheError as error:
        sys.exit(str(error))
    if args.check:
        with ZipFile(INDEX) as archive:
            if files != {name: archive.read(name) for name in archive.namelist()}:
                sys.exit(f"{INDEX} is stale. Run this without --check.")
    else:
        write(INDEX, files)


def write(path: Path, files: dict[str, bytes]) -> None:
    draft = path.with_suffix(".tmp")
    with ZipFile(draft, "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED, 9)  # a bare ZipInfo has a fixed date
    draft.replace(path)


if __name__ == "__main__":
    main()
