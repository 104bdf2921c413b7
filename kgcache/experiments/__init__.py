"""The experiments of Höpner et al. (2022): sweeps of tasks × methods × seeds, and their reports."""
