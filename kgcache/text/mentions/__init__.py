"""Finding where a text mentions an object: tokens, their parts of speech, noun phrases and names."""
