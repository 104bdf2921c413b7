"""The architecture of the first release and of the paper's experiments. It reads commands and learns from reward."""
