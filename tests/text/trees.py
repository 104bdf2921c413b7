"""Small trees with known answers, and mentions shown in brackets."""

from kgcache.names import normalize
from kgcache.text.abstractor import Abstractor
from kgcache.trees.tree import Class, Entry, Options, Tree

ROOT = Class(("wn:entity.n.01",), "entity")


def listing(*objects, nouns="objects", anchors=None, depth=2, label="class {}"):
    """An abstractor in whose tree each object has a class of its own: "class 1", "class 2" and so on."""
    entries = [Entry(item) if isinstance(item, str) else item for item in objects]
    numbered = [Entry(e.name, e.concept, number, e.kept) for number, e in enumerate(entries, 1)]
    classes = (Class((f"user:{entry.leaf}",), label.format(entry.leaf)) for entry in numbered)
    return Abstractor(
        Tree(
            layers=((ROOT, *classes), *[(ROOT,)] * (depth - 1)),
            objects=tuple(sorted(numbered, key=lambda entry: normalize(entry.name))),
            anchors=anchors or {},
            nodes={},
            options=Options(nouns=nouns),
        )
    )


def marked(abstractor, text, only_listed=False):
    for start, end, _ in reversed(abstractor.find(text, only_listed)):
        text = f"{text[:start]}[{text[start:end]}]{text[end:]}"
    return text


def plain(text):
    return text.replace("[", "").replace("]", "")


def names(abstractor, text):
    return [span.entry.name for span in abstractor.find(text)]
