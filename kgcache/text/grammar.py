"""Which words head a noun phrase: a constraint grammar over a string of one-letter tags, one a token.

Each rule settles an ambiguous tag by its neighbours, and runs as one regular expression over a whole batch.
Every context is bounded, so time is linear. `kgcache.lexicon.function_words` has the closed classes; the open ones are

    n  noun               s  plural noun          U  unknown word
    N  noun, or verb      V  verb, or noun        p  past tense, or noun ("saw")
    Z  plural, or verb    z  verb in -s, or plural
    A  adjective or noun  G  noun, or -ing form   h  the part of a word before a hyphen
    a  adjective          u  adjective or verb    q  partitive ("pair")
    v  verb               x  verb in -s           e  past tense or participle    g  -ing form
    y  adjective, rarely a noun                   !  a name that heads its phrase, whatever follows
    $  line break, or the edge of a text          .  other punctuation
"""

import re
from itertools import product

NOUNS = "nNVpAGUsZzq"

_CLASSES = {
    "noun": NOUNS,
    "singular": "nNVpGU",
    "adjective": "aueA",
    "modifier": "nNVpAGUyaueghR",
    "article": "1D",
    "object": "1DOYT",  # how a verb's object begins, when it is not a bare noun
    "predicate": "BHMxz",
    "clause": "$.,&",
    "stop": "$.",
}
_Rule = tuple[re.Pattern[str], str]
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


def _rule(
    tags: str,
    becomes: str,
    after: str = "",
    before: str = "",
    unless_after: str = "",
    unless_before: str = "",
) -> _Rule:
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


_VERB_RULES = [
    _rule("B'", "H", after="E"),  # there is light
    _rule("'", "B", after="SYTM | stop"),  # it's
    _rule("Y", "O", after="xzB"),  # gives you water
    _rule("c", "M", after="SY R?"),  # you can
    _rule("c", "M", after="noun | TE#", before="R? vVubM | H e1D | N object"),  # the key can open
    _rule("c", "M", after="clause", before="SYD1T"),  # can you
    _rule("c", "n"),  # the trash can
    _rule("NVpAyuqZzG", "v", after="SY R? R?"),  # you saw
    _rule("NVAyuq", "v", after="M OB? R? | kBH t | t R"),  # must water, want to drink
    _rule("NVpAyuq", "v", after="clause R? | t", before="1DOY"),  # water the plant
    _rule("NpA", "v", after="stop", before="uey noun"),  # heat dirty mug
    _rule("Vuq", "v", after="stop R?", unless_before="predicate | clause | #f'"),  # drop cloth
    _rule("V", "v", after="xeagR t | SYM v t"),  # continued to sink
    _rule("V", "v", after="&,t", before="PRrT", unless_after="vP noun &,t | stop v t"),  # and fall onto
    _rule("rw", "n", after="article adjective? adjective?", unless_before="aeg"),  # a deep well
    _rule("w", "n", after="stop v adjective? | Ptf adjective?"),  # examine well
]

_IN_COMMAND = "stop v D? modifier? noun"
_IN_OBJECT = "vxegHf article? modifier? modifier? noun | P modifier? noun"

_NOUN_RULES = [
    _rule("q", "h", before="f", unless_after="nNsU"),  # a pair of
    _rule("MPY", "n", after="article", before="stop | B"),  # the inside is
    _rule("AGp", "a", after="Bb' R? R? | Bb R? Ayaue &,", unless_before="noun"),  # is orange
    _rule("A", "a", after="article | article Ayaue ,?", before=",& Ayaue noun | , yaue"),  # a red, big cat
    _rule("yw", "n", after="$", before="$"),  # a line of one word
    _rule("y", "a", before="noun | yaueg | ,& yaueA"),  # a remote, dark cave
    _rule("y", "n", after="article adjective? | 1 modifier? noun | stop v modifier? | Pt"),  # take remote
    _rule("y", "a"),  # leave it empty
    _rule("G", "g", after="noun ,? R? | #", unless_after=_IN_COMMAND, unless_before="predicate | clause"),
    _rule("GA", "g", after="clause | P", before="1DOY"),  # opening the box
    _rule("GVpqZzU", "v", after="noun R? | T", before="1DO"),  # the box holds a key
    _rule("p", "n", after="1 modifier? noun | stop v D? modifier? noun", before="clause | Ptf"),  # a hand saw
    _rule("p", "v", after="noun R? | H R? | H SY", unless_before="predicate"),  # the sun rose
    _rule("Zz", "x", after="1 modifier? modifier? singular R?"),  # a door faces north
    _rule("z", "x", after="singular R? | #T", unless_after=_IN_OBJECT, unless_before="BHMf$"),  # a bell rings
    _rule("Z", "x", after="clause D? modifier? singular", before="RrEPt"),  # the door faces north
    _rule("NV", "v", after="sZz", before="1DO"),  # the sofas face each other
    _rule("NV", "v", after="clause DT? modifier? sZz", unless_before="predicate | f$#"),  # the stairs lead up
]

_HEAD = re.compile(
    rf"""
    [{NOUNS}!]
    (?: (?![{NOUNS}haueg])                        # no noun follows
    |   (?<=!)
    |   (?=[aueg])                                # or an adjective does, but not one between nouns:
        (?! (?<![sZz]) a [{NOUNS}]                # a plastic reusable bag
        |   (?<=A) [aueg]{{1,3}} [{NOUNS}] )      # an orange striped shirt
    )""",
    re.VERBOSE,
)
_LINE_START = re.compile(r"\$(?=[^$])")


def as_noun_phrases(tags: str) -> str:
    """Read each line as if "the" came before it."""
    return _LINE_START.sub("D", tags)


def find_verbs(tags: str) -> str:
    """Settle the words that their left context makes verbs, before compounds are sought."""
    return _apply(_VERB_RULES, tags)


def find_nouns(tags: str) -> str:
    """Settle the other ambiguous words, once compounds are nouns."""
    return _apply(_NOUN_RULES, tags)


def is_noun_modifier(tags: str, unsettled: str, at: int) -> bool:
    """Is the word before a noun another? A name's own "of" and "dirty" were only tagged as nouns to join it."""
    return tags[at] in NOUNS and unsettled[at] in NOUNS


def find_heads(tags: str) -> list[int]:
    """The positions of the nouns that head a phrase.

    >>> find_heads("$1NnxDn.")  # A shoe cabinet contains the hat.
    [3, 6]
    """
    return [match.start() for match in _HEAD.finditer(tags)]


def _apply(rules: list[_Rule], tags: str) -> str:
    for pattern, tag in rules:
        tags = pattern.sub(tag, tags)
    return tags
