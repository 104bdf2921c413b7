"""What is kept under `KGCACHE_HOME`."""
