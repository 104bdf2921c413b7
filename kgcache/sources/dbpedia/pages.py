"""From a name to its page: by title or label, through redirects and disambiguation pages."""

from collections import Counter
from collections.abc import Sequence

from kgcache.lexicon import ENGLISH
from kgcache.lexicon.links import Evidence, Link
from kgcache.names import normalize
from kgcache.sources.dbpedia import vocabulary as v
from kgcache.sources.dbpedia.hierarchy import Hierarchy, label
from kgcache.sources.lookup import Lookup

_SENSES = 40  # a disambiguation page may list hundreds
_RUNNERS_UP = 3


class Pages:
    def __init__(self, lookup: Lookup, hierarchy: Hierarchy) -> None:
        self._lookup = lookup
        self._hierarchy = hierarchy
        self._context: Counter[str] = Counter()
        """How many of the names that had a page to themselves are under each class."""

    def link(self, texts: Sequence[str]) -> dict[str, Link]:
        """The page of each text that has one with a way up."""
        hierarchy = self._hierarchy
        self._lookup.load(v.resource(text) for text in texts)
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
            if any(map(hierarchy.is_proper, pages[text])):  # a namesake has the title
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
        """Does it lead up, and is it no namesake? The island is not what "jersey" means."""
        path = self._hierarchy.path(page)
        if not path or self._hierarchy.targets(page, v.SENSE):
            return False
        if not self._hierarchy.is_proper(page):
            return True
        kinds = _kinds(text)  # the moon is a named place, and what "moon" means
        return not kinds or any(label(edge.target) in kinds for edge in path)

    def _senses(self, text: str, pages: Sequence[str]) -> list[str]:
        """What its disambiguation page lists by this name: "Pan (cookware)", "Frying pan", not "Panama"."""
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
        tangible = any(ENGLISH.wordnet.is_object(normalize(label(cls))) for cls in classes)
        return (
            (1 + agreement)
            * (2 if tangible else 1)
            * (1.5 if normalize(label(page)) == normalize(text) else 1)
        )


def _label_key(text: str) -> str:
    return v.LABELLED + text[:1].upper() + text[1:]


def _variants(text: str) -> list[str]:
    """Other titles for the same words. Case matters: SOFA is not Sofa."""
    words = text.split()
    titles = [" ".join(word[:1].upper() + word[1:] for word in words), "-".join(words)]
    return [title for title in dict.fromkeys(map(v.resource, titles)) if title != v.resource(text)]


def _kinds(text: str) -> set[str]:
    """What a name is a kind of, if it ends in a noun for an object that is written without a capital."""
    index, head = ENGLISH.wordnet, text.rpartition(" ")[2]
    sense = (
        index.everyday_sense(normalize(head)) if head.islower() and index.is_object(normalize(head)) else None
    )
    return {normalize(head), *map(index.label, index.ancestors(sense))} if sense else set()
