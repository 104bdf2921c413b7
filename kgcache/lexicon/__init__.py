"""Everything that kgcache knows about English before it is given a tree.

`wordnet` reads the shipped index of nouns. `words` deals with single words, `names` finds what a name of
several words is a name of, and `senses` chooses among the senses of the names in a list.
"""

from kgcache.lexicon.names.modifiers import Modifiers
from kgcache.lexicon.names.phrases import PhraseParser
from kgcache.lexicon.names.portions import Portions
from kgcache.lexicon.names.titles import Titles
from kgcache.lexicon.wordnet import WordNet
from kgcache.lexicon.words.inflection import Inflection
from kgcache.lexicon.words.spelling import Spelling
from kgcache.lexicon.words.word_classes import WordClasses

LINKER = 3
"""The version of the lexicon and of the code that finds mentions and places unlisted objects.

It must be raised whenever a change to any of them alters an answer.
"""


class Lexicon:
    """The parts of the lexicon. They read their tables on first use and never change, so threads may share them."""

    version = LINKER

    def __init__(self) -> None:
        self.wordnet = WordNet()
        self.inflection = Inflection(self.wordnet)
        self.word_classes = WordClasses(self.wordnet)
        self.spelling = Spelling(self.wordnet, self.word_classes)
        self.modifiers = Modifiers(self.wordnet)
        self.portions = Portions(self.wordnet)
        self.titles = Titles(self.wordnet, self.word_classes)
        self.phrases = PhraseParser(self.wordnet, self.spelling, self.portions, self.titles)


ENGLISH = Lexicon()
"""The lexicon that ships with the package. Entry points take it by default and pass it on."""
