"""The optional sentence encoder, which knows names that no knowledge graph lists."""
