"""WordNet's nouns as NLTK reads them."""

import shutil
import tempfile
import warnings
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import nltk
from nltk.corpus.reader.wordnet import WordNetCorpusReader

from kgcache.errors import InvalidInput
from kgcache.names import normalize

SLANG = {"colloquialism.n.01", "slang.n.02", "obscenity.n.02", "disparagement.n.01", "ethnic_slur.n.01"}
PLURAL = "plural.n.01"


@dataclass(frozen=True)
class Synset:
    offset: int
    words: list[str]
    gloss: str
    hypernyms: list[str]
    wholes: list[str]
    """What it is a part of."""
    named: bool
    """It is one particular thing, such as Paris."""
    slang: bool
    plural: bool
    """WordNet says that it is usually named in the plural."""
    lex_ids: str
    """What its sense keys need: the number of its lexicographer file, then a hexadecimal digit for each word."""


@dataclass(frozen=True)
class Nouns:
    synsets: dict[str, Synset]
    senses: dict[str, list[str]]
    """By normalized lemma, in WordNet's order."""
    counts: Counter[tuple[str, str]]
    """How often SemCor uses a lemma in a sense."""
    irregular: dict[str, list[str]]
    """Plural → singulars."""
    adjectives: set[str]
    """Words that are no noun, or that SemCor uses more often as adjectives."""


class _Reader(WordNetCorpusReader):  # type: ignore[misc]
    def map_wn(self, version: str = "wordnet") -> None:
        """NLTK would look for its own download of WordNet, to map this one onto."""


def read(folder: Path) -> Nouns:
    if not (folder / "data.noun").is_file():
        raise InvalidInput(f"{folder} has no data.noun. Install Debian's wordnet-base, or name its folder.")
    # NLTK reads only private folders on its path, and needs `lexnames`, which Debian leaves out.
    with tempfile.TemporaryDirectory() as copy, warnings.catch_warnings(action="ignore"):
        for file in [*filter(Path.is_file, folder.iterdir()), Path(__file__).with_name("lexnames")]:
            Path(shutil.copyfile(file, Path(copy, file.name))).chmod(0o600)
        nltk.data.path.append(copy)
        return _nouns(_Reader(copy, None), folder)


def _nouns(reader: _Reader, folder: Path) -> Nouns:
    if reader.get_version() != "3.0":
        raise InvalidInput(f"{folder} holds WordNet {reader.get_version()}; the ids need 3.0.")
    tagged = {key: int(count) for key, _, count in _rows(folder / "cntlist.rev")}
    nouns = Nouns({}, {}, Counter(), {}, set())
    for synset in reader.all_synsets("n"):
        concept = f"wn:{synset.name()}"
        nouns.synsets[concept] = Synset(
            offset=synset.offset(),
            words=[word.replace("_", " ") for word in synset.lemma_names()],
            gloss=synset.definition().strip(" ;"),
            # NLTK's order changes between processes.
            hypernyms=sorted(f"wn:{up.name()}" for up in synset.hypernyms() + synset.instance_hypernyms()),
            wholes=sorted(f"wn:{whole.name()}" for whole in synset.part_holonyms()),
            named=bool(synset.instance_hypernyms()),
            slang=any(domain.name() in SLANG for domain in synset.usage_domains()),
            plural="plural)" in synset.definition() or PLURAL in (it.name() for it in synset.usage_domains()),
            lex_ids=_lex_ids([lemma.key() for lemma in synset.lemmas()]),
        )
        for lemma in synset.lemmas():
            nouns.counts[normalize(lemma.name()), concept] += tagged.get(lemma.key(), 0)
    for lemma in sorted(reader.all_lemma_names("n")):
        senses = nouns.senses.setdefault(normalize(lemma), [])
        found = dict.fromkeys(f"wn:{sense.synset().name()}" for sense in reader.lemmas(lemma, "n"))
        senses += [concept for concept in found if concept not in senses]
    for plural, *singulars in _rows(folder / "noun.exc"):
        nouns.irregular.setdefault(normalize(plural), []).extend(map(normalize, singulars))
    uses: Counter[str] = Counter()
    for key, count in tagged.items():
        word, _, sense = key.partition("%")
        uses[word] += count * {"1": -1, "3": 1, "5": 1}.get(sense[0], 0)  # noun, adjective, satellite
    for word in filter(str.isalpha, reader.all_lemma_names("a")):
        if uses[word] > 0 or word not in nouns.senses:
            nouns.adjectives.add(word)
    return nouns


def _lex_ids(keys: list[str]) -> str:
    """A sense key reads lemma%part:file:id::."""
    fields = [key.rpartition("%")[2].split(":") for key in keys]
    return fields[0][1] + "".join(f"{int(lex_id):x}" for _, _, lex_id, *_ in fields)


def _rows(path: Path) -> list[list[str]]:
    return [line.split() for line in path.read_text(encoding="ascii").splitlines()]
