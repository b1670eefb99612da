"""The documents that are made from result folders."""
