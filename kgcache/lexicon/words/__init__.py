"""Single words: their parts of speech, inflections and spellings."""
