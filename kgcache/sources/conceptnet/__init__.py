"""ConceptNet: a noisy graph in which a term has many parents, so that its classes have to be worked out."""
