"""The ontology, vocabularies, normal forms, and when two spellings are one name."""
