"""Finds the names and records that stand for one thing: within an archive, and between two files."""
