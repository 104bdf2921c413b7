"""DBpedia: Wikipedia's pages and their ontology classes, with hypernyms for the pages that have no class."""
