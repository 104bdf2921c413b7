"""Which words head a noun phrase: a constraint grammar over a string of one-letter tags, one a token.

Each rule settles an ambiguous tag by its neighbours, and runs as one regular expression over a whole batch.
Every context is bounded, so time is linear. `kgcache.text.english` has the closed classes; the open ones are

    n  noun               s  plural noun          U  unknown word
    N  noun, or verb      V  verb, or noun        p  past tense, or noun ("saw")
    Z  plural, or verb    z  verb in -s, or plural
    A  adjective or noun  G  noun, or -ing form   h  the part of a word before a hyphen
    a  adjective          u  adjective or verb    q  partitive ("pair")
    v  verb               x  verb in -s           e  past tense or participle    g  -ing form
"""

import re
from itertools import product

NOUNS = "nNVpAGUsZzq"

_CLASSES = {
    "noun": NOUNS,
    "singular": "nNVpGU",
    "plural": "sZz",
    "modifier": "nNVpAGUaueghR",
    "article": "1D",
    "object": "1DOYT",  # how a verb's object begins, when it is not a bare noun
    "predicate": "BHMxz",
    "clause": ".,&",
}
_SLOT = re.compile(r"([^\s?]+)(\??)")


def _expand(context: str) -> list[str]:
    """Every fixed-width pattern that a context allows.

    Slots are separated by spaces, alternatives by "|". A slot is some tags, or a class; "?" makes it optional.

    >>> _expand("SM R? | article")
    ['[SM][R]', '[SM]', '[1D]']
    """
    patterns = []
    for alternative in context.split("|"):
        slots = [
            [f"[{_CLASSES.get(tags, tags)}]", *([""] if optional else [])]
            for tags, optional in _SLOT.findall(alternative)
        ]
        patterns += ["".join(choice) for choice in product(*slots)]
    return list(dict.fromkeys(patterns))


def _rule(tags: str, becomes: str, after: str = "", before: str = "", unless_after: str = "",
          unless_before: str = "") -> tuple[re.Pattern[str], str]:  # fmt: skip
    # The tag comes first and its left context is a look-behind, so that `re` can skip to the next candidate.
    pattern = f"[{tags}]"
    if before:
        pattern += f"(?={'|'.join(_expand(before))})"
    if unless_before:
        pattern += f"(?!{'|'.join(_expand(unless_before))})"
    if after:
        pattern += f"(?:{'|'.join(f'(?<={context}.)' for context in _expand(after))})"
    if unless_after:
        pattern += "".join(f"(?<!{context}.)" for context in _expand(unless_after))
    return re.compile(pattern), becomes


_AS_OBJECT = "vHP D? modifier? modifier? noun"

_VERB_RULES = [
    _rule("'", "B", after="SYTE."),  # it's
    _rule("B", "H", after="E"),  # there is light
    _rule("Y", "O", after="xzB"),  # gives you water
    _rule("c", "M", after="SY R?"),  # you can
    _rule("c", "M", after="noun | T | E", before="R? vVub | H e"),  # the key can open
    _rule("c", "M", after="clause", before="SYD1T"),  # can you
    _rule("c", "n"),  # the trash can
    _rule("NVpAuZzG", "v", after="SY R? R?"),  # you saw
    _rule("NVAu", "v", after="M R? R?"),  # must water
    _rule("NVAu", "v", after="kBH t"),  # want to drink
    _rule("NVpAu", "v", after="clause R? | t", before="1DOY"),  # water the plant
    _rule("Vu", "v", after=". R?", unless_before="predicate | .,&#f'"),  # drop cloth
    _rule("V", "v", after="&,t", before="PRrT", unless_after="vP noun &,t"),  # and fall onto
    _rule("rw", "n", after="article aue? aue?", unless_before="aeg"),  # a deep well
    _rule("w", "n", after=". v aue? | Ptf aue?"),  # examine well
]

_NOUN_RULES = [
    _rule("q", "D", before="f"),  # a pair of
    _rule("AG", "a", after="Bb' R? R? | Bb R? Aaue &,", unless_before="noun"),  # is orange
    _rule(
        "A", "a", after="article | article Aaue ,?", before=",& Aaue noun | , aue"
    ),  # a black and white cat
    _rule("GVpZz", "v", after="noun R? | T", before="1DO"),  # the box holds a key
    _rule("p", "v", after="singular | plural"),  # the sun rose
    _rule("Zz", "x", after="1 modifier? modifier? singular R?"),  # a door faces north
    _rule("z", "x", after="singular R? | # | T", unless_after=_AS_OBJECT, unless_before="BHMf"),  # it stands
    _rule("Z", "x", after="clause D? modifier? singular", before="RrEPta"),  # the door faces north
    _rule("NV", "v", after="clause D? modifier? plural", unless_before="predicate | f"),  # the stairs lead up
]

# The last noun of its phrase. Adjectives may come between nouns: "orange striped shirt".
_HEAD = re.compile(f"[{NOUNS}](?![{NOUNS}h]|(?<![sZz])a[{NOUNS}]|(?<=A)[aueg]{{1,3}}[{NOUNS}])")


def find_verbs(tags: str) -> str:
    """Settle the words that their left context makes verbs, before compounds are sought."""
    for pattern, tag in _VERB_RULES:
        tags = pattern.sub(tag, tags)
    return tags


def find_heads(tags: str) -> list[int]:
    """The positions of the nouns that head a phrase.

    >>> find_heads(".1NnxDn.")  # A shoe cabinet contains the hat.
    [3, 6]
    """
    for pattern, tag in _NOUN_RULES:
        tags = pattern.sub(tag, tags)
    return [match.start() for match in _HEAD.finditer(tags)]
