"""The HTTP service, its pages and the command line: thin callers of `kgcache`."""
