"""The cache that sources share: edges imported from files, and the answers of live services."""
