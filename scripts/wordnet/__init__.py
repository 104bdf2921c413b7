"""The parts and inputs of `scripts/build_wordnet.py`."""
