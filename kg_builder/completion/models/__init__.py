"""Models that score triples. Those that need torch are imported only when they are used."""
