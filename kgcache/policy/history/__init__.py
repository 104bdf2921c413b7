"""The architecture of the first release and of the paper's experiments: it reads commands and learns from reward."""
