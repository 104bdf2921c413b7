"""Knowledge graphs: each links names to concepts and gives their superclasses."""
