"""English and WordNet's nouns: all that kgcache knows of words before it is given a tree."""

from kgcache.lexicon.inflection import Inflection
from kgcache.lexicon.modifiers import Modifiers
from kgcache.lexicon.phrases import PhraseParser
from kgcache.lexicon.portions import Portions
from kgcache.lexicon.spelling import Spelling
from kgcache.lexicon.titles import Titles
from kgcache.lexicon.word_classes import WordClasses
from kgcache.lexicon.wordnet import WordNet

LINKER = 3
"""The version of the lexicon, and of finding mentions and placing unlisted objects by it.

It rises when any of them changes an answer.
"""


class Lexicon:
    """It reads its tables when they are first used and never changes them, so threads may share one."""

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
"""The one that ships. An entry point takes it by default, and hands it to all that it calls."""
