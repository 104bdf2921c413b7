"""The three experiments of Höpner et al. (2022): the toy tree, TextWorld Commonsense and Wordcraft."""
