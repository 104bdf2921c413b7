"""English's closed word classes, under the one-letter tags that the grammar reads."""

_CLASSES = {
    # Determiners: singular, plain, and those that also stand alone
    "1": "a an another each every",
    "D": "the my your his its our their whose no some any several many few",
    "T": "this that these those which what whatever whichever her all both either neither such much more "
    "most less enough other others",
    # Numbers, which count a noun before it and label one after it
    "#": "zero one two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty "
    "hundred thousand million dozen ones",
    # Pronouns: subjects, objects, and those that are either
    "S": "i we they he she who whoever",
    "O": "me us them him whom myself yourself himself herself itself ourselves yourselves themselves yours "
    "hers ours theirs none",
    "Y": "you it something anything nothing everything someone anyone everyone somebody anybody nobody "
    "everybody",
    "E": "there here",
    # Prepositions
    "P": "aboard about above across after against along alongside amid among amongst around at atop before "
    "behind below beneath beside besides between beyond by despite during except for from in inside into "
    "like near off on onto opposite out outside over past per through throughout toward towards under "
    "underneath unlike up upon versus via with within without",
    "f": "of",
    "t": "to",
    # Verbs: modal, modal or noun, linking, bare "be", "have", and those that take an infinitive
    "M": "could would shall should must might may do does did cannot please let",
    "c": "can will",
    "B": "am is are was were been being seem seems seemed appear appears appeared become becomes became "
    "looks looked feels remained",
    "b": "be",
    "H": "have has had having",
    "k": "want wants wanted try tries tried trying begin begins began going able unable ought how",
    # Conjunctions, and whatever else starts a clause
    "&": "and or nor &",
    ",": ",",
    ".": "but so as if because although though unless until while whereas whether when whenever where "
    "wherever why since than then yes oh ah aw ha hey hi hello wow huh hmm um ok okay alas",
    # Adverbs; those that are nouns after an article; those that are nouns as an object too
    "R": "not never always often also just only even very too quite rather almost already again ever now soon "
    "yet else away once twice perhaps maybe however instead together nearby ahead somewhere anywhere "
    "nowhere everywhere today tomorrow yesterday longer",
    "r": "back down still home forward left right upstairs downstairs north south east west northeast "
    "northwest southeast southwest ne nw se sw",
    "w": "well mine till",
    # Nouns that only measure the next when "of" follows
    "q": "bit bunch couple kind lot pair piece set sort type",
    "'": "'s",
}

FUNCTION_WORDS = {word: tag for tag, words in _CLASSES.items() for word in words.split()} | {"\n": "$"}

CONTRACTIONS = {"'re": "B", "'m": "B", "'ve": "H", "'ll": "M", "'d": "M", "n't": "M"}
"""By ending. "isn't" and "hasn't" take the tag of their verb."""
