"""Users' own ontologies and thesauri: OWL, RDFS, SKOS and OBO."""
