"""ConceptNet: a noisy graph in which a term has many parents, so that a class is a set of terms."""
