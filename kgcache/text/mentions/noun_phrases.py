"""Tags for a text whose every line is the name of one thing, and so has no verb."""

import re

from kgcache.lexicon.words.function_words import RELATING
from kgcache.lexicon.words.tags import Tag, tags_named
from kgcache.text.mentions.rules import pattern, slot
from kgcache.text.mentions.tagger import Tagged, Token

_LINE_START = re.compile(pattern("line_break", unless_before="line_break") + "(?=.)")
_WORDS = "open_class/present/adverb/direction/modal_or_noun/adverb_or_noun"
_ADJECTIVE = slot("adjective/adjective_or_adverb")
_FIRST_PHRASE = re.compile(
    f"{Tag.LINE_BREAK}{slot('article')}?"
    f"(?!{_ADJECTIVE}*{slot('noun/plural/noun_or_verb')}{Tag.NUMBER}?{Tag.LINE_BREAK})"  # a plain name
    f"({slot(f'{_WORDS}/number/apostrophe_s')}{{2,}})"
)
_MAY_MODIFY = tags_named(_WORDS.replace("/", " "))
_NOUNS = tags_named("singular any_plural partitive modal_or_noun verb_or_food")


def as_noun_phrases(tagged: Tagged) -> str:
    """Read each line as if "the" came before it, and the words before its last noun as that noun's modifiers.

    Left to the grammar of sentences, "steel cut oats" would say what the steel did.
    """
    tokens, tags = tagged.tokens, list(_LINE_START.sub(Tag.DETERMINER, tagged.tags))
    for phrase in _FIRST_PHRASE.finditer(tagged.tags):
        start, end = phrase.span(1)
        end = next((at for at in range(start + 1, end) if tokens[at].word in RELATING), end)
        head = next((at for at in range(end - 1, start, -1) if _may_head(tokens[at])), start - 1)
        for at in range(start, head + 1):
            if tags[at] in _MAY_MODIFY and tags[at] != Tag.PREFIX:
                tags[at] = Tag.NOUN
    return "".join(tags)


def _may_head(token: Token) -> bool:
    """An adjective or a label after a noun does not: "apple sliced", "door left"."""
    return token.tag != Tag.DIRECTION and (token.name is not None or token.tag in _NOUNS)
