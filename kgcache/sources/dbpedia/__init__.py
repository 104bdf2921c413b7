"""DBpedia: Wikipedia's pages, the ontology classes that they have, and other ways up where they have none."""
