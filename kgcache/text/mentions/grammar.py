"""Deciding which words head a noun phrase.

This is a constraint grammar: each rule settles an ambiguous tag by its neighbours, and the rules run in order.
The comment above a rule gives an example of it.
"""

import re

from kgcache.lexicon.words.tags import Tag, tags_named
from kgcache.text.mentions.rules import Rule, Rules, slot

NOUNS = tags_named("any_noun")

find_verbs = Rules(
    # first peel the onion
    Rule(
        "adjective_or_adverb",
        Tag.ADVERB,
        after="clause/subject/modal",
        before=["may_be_verb/modal_or_noun article open_class", "may_be_verb object_pronoun/pronoun"],
    ),
    # the first box
    Rule("adjective_or_adverb", Tag.ADJECTIVE),
    # the onion dip
    Rule(
        "verb_or_food",
        Tag.NOUN,
        after=["article modifier? any_noun", "stop verb modifier? any_noun"],
        before="clause/preposition/copula/there",
    ),
    # salt and water mix
    Rule("verb_or_food", Tag.VERB),
    # go check the oven; go to the garden water the plants
    Rule("may_be_verb", Tag.VERB, after=["go", "go to/preposition determiner any_noun"], before="object"),
    # go north
    Rule("go", Tag.VERB),
    # there is light
    Rule("copula/apostrophe_s", Tag.HAVE, after="there"),
    # it's
    Rule("apostrophe_s", Tag.COPULA, after="subject/demonstrative/modal/stop"),
    # gives you water
    Rule("pronoun", Tag.OBJECT_PRONOUN, after="present/verb_or_plural/copula"),
    # you can
    Rule("modal_or_noun", Tag.MODAL, after="subject adverb?"),
    # the key can open
    Rule(
        "modal_or_noun",
        Tag.MODAL,
        after="any_noun/demonstrative/there/number",
        before=[
            "adverb? verb/verb_or_noun/adjective_or_verb/be/modal",
            "have participle/article",
            "noun_or_verb object",
        ],
    ),
    # can you; please can the peaches
    Rule("modal_or_noun", Tag.MODAL, after="clause adverb/modal?", before="subject/article/demonstrative"),
    # Sam can you bring, but not: On the trash can you see
    Rule(
        "modal_or_noun",
        Tag.MODAL,
        before="subject adverb/modal? adverb? verb/may_be_verb/past_or_noun/be/have/want",
        unless_after=["article attribute?", "stop preposition determiner modifier? modifier? any_noun"],
    ),
    # the trash can
    Rule("modal_or_noun", Tag.NOUN),
    # you saw
    Rule(
        "may_be_verb/past_or_noun/plural_or_verb/verb_or_plural/gerund_or_noun",
        Tag.VERB,
        after="subject adverb? adverb?",
    ),
    # must water, want to drink
    Rule(
        "may_be_verb",
        Tag.VERB,
        after=["modal object_pronoun/copula? adverb?", "want/copula/have to", "to adverb"],
    ),
    # water the plant
    Rule("may_be_verb/past_or_noun", Tag.VERB, after=["clause adverb?", "to"], before="object"),
    # robot water the plant; help me pack the bag
    Rule(
        "may_be_verb",
        Tag.VERB,
        after=[
            "stop noun/noun_or_verb/unknown adverb?",
            "object_pronoun",
            "any_preposition there",
            "stop preposition demonstrative",
        ],
        before="article/object_pronoun",
    ),
    # mail a@example.org; head -n 3 /etc/hosts
    Rule(
        "may_be_verb",
        Tag.VERB,
        after=["clause adverb?", "stop noun/noun_or_verb/unknown/verb", "modal", "to"],
        before=["address", "boundary boundary? direction/unknown number? address"],
    ),
    # robot iron these shirts
    Rule(
        "may_be_verb", Tag.VERB, after="stop noun/unknown", before="demonstrative any_plural/preposition/stop"
    ),
    # heat dirty mug
    Rule(
        "noun_or_verb/past_or_noun/noun_or_adjective",
        Tag.VERB,
        after="stop",
        before="adjective_or_verb/participle/adjective_or_noun any_noun",
    ),
    # drop cloth
    Rule(
        "verb_or_noun/adjective_or_verb/partitive",
        Tag.VERB,
        after="stop adverb?",
        unless_before="predicate/clause/number/of/apostrophe_s",
    ),
    # continued to sink
    Rule(
        "verb_or_noun",
        Tag.VERB,
        after=["present/participle/adjective/gerund/adverb to", "subject/modal verb to"],
    ),
    # and fall onto
    Rule(
        "verb_or_noun",
        Tag.VERB,
        after="conjunction/comma/to",
        before="preposition/adverb/direction/demonstrative",
        unless_after=["verb/preposition any_noun conjunction/comma/to", "stop verb to"],
    ),
    # a deep well
    Rule(
        "direction/adverb_or_noun",
        Tag.NOUN,
        after="article attribute? attribute?",
        unless_before="adjective/participle/gerund",
    ),
    # examine well
    Rule("adverb_or_noun", Tag.NOUN, after=["stop verb attribute?", "any_preposition attribute?"]),
)
"""The first pass, which runs before compounds are found. It mostly decides which words are verbs."""

_IN_COMMAND = "stop verb determiner? modifier? any_noun"
_IN_OBJECT = [
    "verb/present/participle/gerund/have/of article? modifier? modifier? any_noun",
    "preposition modifier? any_noun",
]

find_nouns = Rules(
    # a pair of
    Rule("partitive", Tag.PREFIX, before="of", unless_after="noun/noun_or_verb/plural/unknown"),
    # the inside is
    Rule("modal/preposition/pronoun", Tag.NOUN, before="stop/copula", after="article"),
    # is orange
    Rule(
        "noun_or_adjective/gerund_or_noun/past_or_noun",
        Tag.ADJECTIVE,
        after=["copula/be/apostrophe_s adverb? adverb?", "copula/be adverb? any_adjective conjunction/comma"],
        unless_before="any_noun",
    ),
    # a red, big cat
    Rule(
        "noun_or_adjective",
        Tag.ADJECTIVE,
        after=["article", "article any_adjective comma?"],
        before=[
            "comma/conjunction any_adjective any_noun",
            "comma adjective_or_noun/adjective/adjective_or_verb/participle",
        ],
    ),
    # a line of one word
    Rule("adjective_or_noun/adverb_or_noun", Tag.NOUN, after="line_break", before="line_break"),
    # a remote, dark cave
    Rule(
        "adjective_or_noun",
        Tag.ADJECTIVE,
        before=["any_noun/any_adjective/gerund", "comma/conjunction any_adjective"],
    ),
    # take remote
    Rule(
        "adjective_or_noun",
        Tag.NOUN,
        after=[
            "article attribute?",
            "indefinite modifier? any_noun",
            "stop verb modifier?",
            "preposition/to",
        ],
    ),
    # leave it empty
    Rule("adjective_or_noun", Tag.ADJECTIVE),
    # a box containing
    Rule(
        "gerund_or_noun",
        Tag.GERUND,
        after=["any_noun comma? adverb?", "number"],
        unless_after=_IN_COMMAND,
        unless_before="predicate/clause",
    ),
    # opening the box
    Rule("gerund_or_noun/noun_or_adjective", Tag.GERUND, after="clause/preposition", before="object"),
    # the box holds a key
    Rule(
        "gerund_or_noun/verb_or_noun/past_or_noun/partitive/plural_or_verb/verb_or_plural/unknown",
        Tag.VERB,
        after=["any_noun adverb?", "demonstrative"],
        before="article/object_pronoun",
    ),
    # a hand saw
    Rule(
        "past_or_noun",
        Tag.NOUN,
        after=["indefinite modifier? any_noun", _IN_COMMAND],
        before="clause/any_preposition",
    ),
    # the sun rose
    Rule(
        "past_or_noun",
        Tag.VERB,
        after=["any_noun/have adverb?", "have subject"],
        unless_before="predicate",
    ),
    # a door faces north
    Rule(
        "plural_or_verb/verb_or_plural", Tag.PRESENT, after="indefinite modifier? modifier? singular adverb?"
    ),
    # the bell rings twice
    Rule(
        "verb_or_plural",
        Tag.PRESENT,
        after=["singular adverb?", "any_noun number", "demonstrative"],
        unless_after=_IN_OBJECT,
        unless_before="copula/have/modal/of/line_break",
    ),
    # the door faces north
    Rule(
        "plural_or_verb",
        Tag.PRESENT,
        after="clause determiner? modifier? singular",
        before="adverb/direction/there/preposition/to",
    ),
    # The dog barks.
    Rule(
        "plural_or_verb",
        Tag.PRESENT,
        after="full_stop/line_break determiner modifier? modifier? singular",
        before=["full_stop", "conjunction present/verb_or_plural/plural_or_verb"],
    ),
    # the sofas face each other
    Rule("noun_or_verb/verb_or_noun", Tag.VERB, after="any_plural", before="article/object_pronoun"),
    # the stairs lead up
    Rule(
        "noun_or_verb/verb_or_noun",
        Tag.VERB,
        after="clause determiner/demonstrative? modifier? any_plural",
        unless_before="predicate/of/line_break/number",
    ),
)
"""The second pass, which decides the remaining ambiguous words once compounds are tagged as nouns."""

_ADJECTIVE = "adjective/adjective_or_verb/participle/gerund"
_HEAD = re.compile(
    rf"""
    {slot("any_noun/head")}
    (?: (?!{slot(f"any_noun/prefix/{_ADJECTIVE}")})     # no noun follows
    |   (?<={Tag.HEAD})
    |   (?={slot(_ADJECTIVE)})                          # or an adjective does, but not one between nouns:
        (?! (?<!{slot("any_plural")}) {Tag.ADJECTIVE} {slot("any_noun")}               # a plastic reusable bag
        |   (?<={Tag.NOUN_OR_ADJECTIVE}) {slot(_ADJECTIVE)}{{1,3}} {slot("any_noun")} )  # an orange striped shirt
    )""",
    re.VERBOSE,
)


def find_heads(tags: str) -> list[int]:
    """The positions of the nouns that head a phrase.

    >>> find_heads(tags_named("line_break indefinite noun_or_verb noun present") + tags_named("determiner noun"))
    [3, 6]
    """
    return list(map(re.Match.start, _HEAD.finditer(tags)))
