"""Imported once by the process that builds are forked from, so that each starts with the lexicon loaded."""

import kgservice.builder  # noqa: F401
from kgcache.lexicon import ENGLISH

ENGLISH.phrases.parse("a red apple")
