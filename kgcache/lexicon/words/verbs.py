"""Classes of verbs that decide how the nouns near them are read."""


def _inflected(verbs: str) -> frozenset[str]:
    """The verbs with every regular ending. The misspelt forms among these do no harm, since no text has them."""
    stems = [stem for verb in verbs.split() for stem in (verb, verb.removesuffix("e"), verb + verb[-1])]
    return frozenset([*verbs.split(), *(stem + end for stem in stems for end in ("s", "es", "ed", "ing"))])


_GIVING = "bring feed give hand lend offer pass pay send serve show throw toss"
GIVING = frozenset(_GIVING.split())
"""As commands, these take a recipient before their object: "feed dog sandwich"."""

SHAPING = _inflected(
    """bend bent break broke broken carve chop crumble crumple crush cube cut dice divide fold form grate julienne
    mince mold mould quarter rip roll saw separate shape shatter shred slice smash snap snip split tear tore torn
    twist"""
)
"""What follows "into" after these is the shape that their object is given."""

CLEANING = _inflected("clean cleanse disinfect launder mop polish scour scrub sterilize swab wash wipe")
WETTING = CLEANING | _inflected(
    """bathe cover dampen douse drench extinguish flood flush grease hose irrigate lather lubricate moisten rinse
    rub soak splash sponge spray squirt water wet"""
)
"""No one is to drink the liquid that these use."""
SWIMMING = _inflected("dive drown fall fell float jump paddle sail sank sink swam swim wade")
CONSUMING = _inflected("ate drank drink eat gulp sip swallow")

PREPOSITIONAL = {"check": ["for", "on", "to"], "head": ["for", "to", "toward", "towards"], "watch": ["for"]}
"""The prepositions that show a word to be a verb, for the few whose phrases WordNet does not list."""
