"""Parts of speech. A word that may be two things has a tag that names both, the likelier first."""

from enum import StrEnum, auto
from string import ascii_letters


class Tag(StrEnum):
    """A tag is one character, so the tags of a text form a string that a regular expression can search."""

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[str]) -> str:
        return ascii_letters[count]

    NOUN = auto()
    PLURAL = auto()
    UNKNOWN = auto()
    HEAD = auto()  # a name that heads its phrase, whatever follows
    PREFIX = auto()  # the part of a word before a hyphen
    NOUN_OR_VERB = auto()  # table
    VERB_OR_NOUN = auto()  # sink
    PLURAL_OR_VERB = auto()  # tables
    VERB_OR_PLURAL = auto()  # sinks
    PAST_OR_NOUN = auto()  # saw
    GERUND_OR_NOUN = auto()  # stuffing
    NOUN_OR_ADJECTIVE = auto()  # orange
    ADJECTIVE_OR_NOUN = auto()  # remote
    ADJECTIVE_OR_VERB = auto()  # clean
    ADJECTIVE_OR_ADVERB = auto()  # first
    ADJECTIVE = auto()
    VERB = auto()
    PRESENT = auto()  # contains
    PARTICIPLE = auto()  # opened, which is also the past tense
    GERUND = auto()
    ADVERB = auto()
    GO = auto()  # a verb that another may follow at once: "go water the plants"
    VERB_OR_FOOD = auto()  # a verb, unless it ends a noun phrase: "the onion dip"
    ADDRESS = auto()  # a part of a URL, a path or a file name

    # `function_words` lists the words of the closed classes.
    INDEFINITE = auto()
    DETERMINER = auto()
    DEMONSTRATIVE = auto()  # a determiner that also stands alone
    NUMBER = auto()
    PARTITIVE = auto()  # only measures the next noun when "of" follows
    SUBJECT_PRONOUN = auto()
    OBJECT_PRONOUN = auto()
    PRONOUN = auto()
    THERE = auto()
    PREPOSITION = auto()
    OF = auto()
    TO = auto()
    MODAL = auto()
    MODAL_OR_NOUN = auto()
    COPULA = auto()
    BE = auto()
    HAVE = auto()
    WANT = auto()  # takes an infinitive
    DIRECTION = auto()  # an adverb, but a noun after an article
    ADVERB_OR_NOUN = auto()  # a noun as an object too
    APOSTROPHE_S = auto()
    CONJUNCTION = auto()
    COMMA = auto()
    FULL_STOP = auto()
    BOUNDARY = auto()  # other punctuation, and words that begin a clause
    LINE_BREAK = auto()  # also the edge of a text


GROUPS = {
    "any_noun": "noun plural unknown noun_or_verb verb_or_noun plural_or_verb verb_or_plural past_or_noun "
    "gerund_or_noun noun_or_adjective partitive",
    "singular": "noun unknown noun_or_verb verb_or_noun past_or_noun gerund_or_noun",
    "any_plural": "plural plural_or_verb verb_or_plural",
    "attribute": "adjective adjective_or_verb adjective_or_adverb participle noun_or_adjective",
    "any_adjective": "attribute adjective_or_noun",
    "modifier": "singular any_adjective gerund prefix adverb",
    "open_class": "any_noun any_adjective gerund prefix verb verb_or_food go",
    "may_be_verb": "noun_or_verb verb_or_noun noun_or_adjective adjective_or_noun adjective_or_verb partitive",
    "article": "indefinite determiner",
    # A verb's object begins with one of these, unless it is a bare noun.
    "object": "article object_pronoun pronoun",
    "subject": "subject_pronoun pronoun",
    "any_preposition": "preposition to of",
    "predicate": "copula have modal present verb_or_plural",
    "punctuation": "full_stop boundary address",
    "stop": "punctuation line_break",
    "clause": "stop comma conjunction",
}


def tags_named(names: str) -> str:
    """The tags and groups in `names`, as one string.

    >>> [Tag(tag).name for tag in tags_named("article number")]
    ['INDEFINITE', 'DETERMINER', 'NUMBER']
    """
    found = (tags_named(GROUPS[name]) if name in GROUPS else Tag[name.upper()] for name in names.split())
    return "".join(dict.fromkeys("".join(found)))
