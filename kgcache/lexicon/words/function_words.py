"""English's closed word classes."""

from kgcache.lexicon.words.tags import Tag

_CLASSES = {
    Tag.INDEFINITE: "a an another each every",
    Tag.DETERMINER: "the my your his its our their whose no some any several many few",
    Tag.DEMONSTRATIVE: "this that these those which what whatever whichever her all both either neither such "
    "much more most less enough other others",
    Tag.NUMBER: "zero one two three four five six seven eight nine ten eleven twelve twenty thirty forty "
    "fifty hundred thousand million dozen ones",
    Tag.SUBJECT_PRONOUN: "i we they he she who whoever",
    Tag.OBJECT_PRONOUN: "me us them him whom myself yourself himself herself itself ourselves yourselves "
    "themselves yours hers ours theirs none",
    Tag.PRONOUN: "you it something anything nothing everything someone anyone everyone somebody anybody "
    "nobody everybody",
    Tag.THERE: "there here",
    Tag.PREPOSITION: "aboard about above across after against along alongside amid among amongst around at "
    "atop before behind below beneath beside besides between beyond by despite during except for from in "
    "inside into like near off on onto opposite out outside over past per through throughout toward towards "
    "under underneath unlike up upon versus via with within without",
    Tag.OF: "of",
    Tag.TO: "to",
    Tag.MODAL: "could would shall should must might may do does did cannot please let",
    Tag.MODAL_OR_NOUN: "can will",
    Tag.COPULA: "am is are was were been being seem seems seemed appear appears appeared become becomes "
    "became looks looked feels remained",
    Tag.BE: "be",
    Tag.HAVE: "have has had having",
    Tag.WANT: "want wants wanted try tries tried trying begin begins began going able unable ought how",
    Tag.CONJUNCTION: "and or nor &",
    Tag.COMMA: ",",
    Tag.FULL_STOP: ". ! ?",
    Tag.BOUNDARY: "but so as if because although though unless until while whereas whether when whenever "
    "where wherever why since than then yes oh ah aw ha hey hi hello wow huh hmm um ok okay alas",
    Tag.ADVERB: "not never always often also just only even very too quite rather almost already again ever "
    "now soon yet else away once twice perhaps maybe however instead together nearby ahead somewhere "
    "anywhere nowhere everywhere today tomorrow yesterday longer",
    Tag.DIRECTION: "back down still home forward left right upstairs downstairs north south east west "
    "northeast northwest southeast southwest ne nw se sw",
    Tag.ADVERB_OR_NOUN: "well mine till",
    Tag.PARTITIVE: "bit bunch couple kind lot pair piece set sort type",
    Tag.APOSTROPHE_S: "'s",
}

FUNCTION_WORDS = {word: tag for tag, words in _CLASSES.items() for word in words.split()}
FUNCTION_WORDS["\n"] = Tag.LINE_BREAK

_RELATING = "called carrying containing holding labeled labelled marked named showing wearing"
RELATING = frozenset(_RELATING.split())
"""Participles that end a noun phrase as a preposition does: a box containing apples."""

CONTRACTIONS = {
    "'re": Tag.COPULA,
    "'m": Tag.COPULA,
    "'ve": Tag.HAVE,
    "'ll": Tag.MODAL,
    "'d": Tag.MODAL,
    "n't": Tag.MODAL,
}
"""The tag of a contraction, by its ending. Words such as "isn't" and "hasn't" take the tag of their verb."""
