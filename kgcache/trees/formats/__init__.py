"""Trees as files: the stored document, exports for other tools, and users' files as input."""
