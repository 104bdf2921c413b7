"""Finding a name's class or page by its title or label, through redirects and disambiguation pages."""

from collections import Counter
from collections.abc import Sequence

from kgcache.lexicon import Lexicon
from kgcache.lexicon.links import Evidence, Link
from kgcache.lexicon.wordnet import WordNet
from kgcache.names import normalize
from kgcache.sources.cache.lookup import Lookup
from kgcache.sources.dbpedia import vocabulary as v
from kgcache.sources.dbpedia.hierarchy import Hierarchy, label

_SENSES = 40  # a disambiguation page may list hundreds
_RUNNERS_UP = 3


class Pages:
    def __init__(self, lookup: Lookup, hierarchy: Hierarchy, lexicon: Lexicon) -> None:
        self._index = lexicon.wordnet
        self._lookup = lookup
        self._hierarchy = hierarchy
        self._context: Counter[str] = Counter()
        """For each class, how many of the unambiguous names are under it. This helps to disambiguate the others."""

    def link(self, texts: Sequence[str]) -> dict[str, Link]:
        """The class that each text names, or else its page, if the page has a parent."""
        called = self._lookup.imported({v.CALLED + v.squash(text) for text in texts})
        ids = {
            text: [edge.target for edge in called.get(v.CALLED + v.squash(text), ())] or _class_ids(text)
            for text in texts
            if not text.isupper()
        }
        self._lookup.load([*map(v.resource, texts), *(id for some in ids.values() for id in some)])
        classes = {
            text: Link(id, Evidence("a class")) for text in ids for id in ids[text] if self._lookup[id]
        }
        self._hierarchy.load(link.concept for link in classes.values())
        return classes | self._pages([text for text in texts if text not in classes])

    def _pages(self, texts: Sequence[str]) -> dict[str, Link]:
        hierarchy = self._hierarchy
        untitled = [text for text in texts if not self._lookup[v.resource(text)]]
        self._lookup.load(key for text in untitled for key in (_label_key(text), *_variants(text)))
        titles = {text: self._titles(text) for text in texts}
        hierarchy.load(title for found in titles.values() for title in found)
        pages = {text: [hierarchy.resolve(title) for title in titles[text]] for text in texts}

        links = {}
        for text in texts:
            if page := next((page for page in pages[text] if self._fits(text, page)), None):
                links[text] = Link(page, Evidence("its title" if page in titles[text] else "a redirect"))
        self._context.update(edge.target for link in links.values() for edge in hierarchy.path(link.concept))

        unlinked = [text for text in texts if text not in links]
        for text in unlinked:
            if any(map(hierarchy.is_proper, pages[text])):  # A person or place of that name has the title.
                pages[text].append(v.resource(f"{text} (disambiguation)"))
        self._lookup.load(page for text in unlinked for page in pages[text])
        senses = {text: self._senses(text, pages[text]) for text in unlinked}
        hierarchy.load(sense for found in senses.values() for sense in found)
        return links | {text: link for text in senses if (link := self._disambiguate(text, senses[text]))}

    def _titles(self, text: str) -> list[str]:
        if self._lookup[v.resource(text)]:
            return [v.resource(text)]
        return [*self._hierarchy.targets(_label_key(text), v.LABEL), *_variants(text)]

    def _fits(self, text: str, page: str) -> bool:
        """Whether the page has a parent and is what the text means. The island is not what "jersey" means."""
        path = self._hierarchy.path(page)
        if not path or self._hierarchy.targets(page, v.SENSE):
            return False
        if not self._hierarchy.is_proper(page):
            return True
        kinds = _kinds(self._index, text)  # The moon is a named place, and yet it is what "moon" means.
        return not kinds or any(self._hierarchy.label(edge.target) in kinds for edge in path)

    def _senses(self, text: str, pages: Sequence[str]) -> list[str]:
        """The senses on a disambiguation page that bear the name: "Pan (cookware)", "Frying pan", not "Panama"."""
        listed = {sense for page in pages for sense in self._hierarchy.targets(page, v.SENSE)}
        name = normalize(text)
        kinds = [sense for sense in listed if f" {normalize(label(sense))}".endswith(f" {name}")]
        return sorted(kinds or listed, key=lambda sense: (len(sense), sense))[:_SENSES]

    def _disambiguate(self, text: str, senses: Sequence[str]) -> Link | None:
        hierarchy = self._hierarchy
        pages = {page for page in map(hierarchy.resolve, senses) if self._fits(text, page)}
        scores = {page: self._score(text, page) for page in sorted(pages)}
        if not scores:
            return None
        total = sum(scores.values())
        (best, score), *rest = sorted(scores.items(), key=lambda item: -item[1])
        runners_up = tuple((page, round(score / total, 3)) for page, score in rest[:_RUNNERS_UP])
        evidence = Evidence(
            "a disambiguation page", confidence=round(score / total, 3), runners_up=runners_up
        )
        return Link(best, evidence)

    def _score(self, text: str, page: str) -> float:
        """Prefer the class that other objects share, a tangible one, and a title that is the name itself."""
        classes = [edge.target for edge in self._hierarchy.path(page)]
        agreement = sum(self._context[cls] / 2**step for step, cls in enumerate(classes))
        tangible = any(map(self._hierarchy.is_object, classes))
        return (
            (1 + agreement)
            * (2 if tangible else 1)
            * (1.5 if normalize(label(page)) == normalize(text) else 1)
        )


def _class_ids(text: str) -> list[str]:
    """The id that a class of this name would have. A live service cannot be asked for a class by its name."""
    words = text.split()
    plain = 0 < len(words) <= 3 and all(word.isascii() and word.isalpha() for word in words)
    return [v.CLASS + "".join(word[0].upper() + word[1:] for word in words)] if plain else []


def _label_key(text: str) -> str:
    return v.LABELLED + text[:1].upper() + text[1:]


def _variants(text: str) -> list[str]:
    """Other titles for the same words. Case matters: SOFA is not Sofa."""
    words = text.split()
    titles = [" ".join(word[:1].upper() + word[1:] for word in words), "-".join(words)]
    return [title for title in dict.fromkeys(map(v.resource, titles)) if title != v.resource(text)]


def _kinds(index: WordNet, text: str) -> set[str]:
    """What a name is a kind of, if it ends in a noun for an object and has no capital past its first letter."""
    head = text.rpartition(" ")[2]
    sense = (
        index.everyday_sense(normalize(head))
        if head.islower() and text[1:].islower() and index.is_object(normalize(head))
        else None
    )
    return {normalize(head), *map(index.label, index.ancestors(sense))} if sense else set()
