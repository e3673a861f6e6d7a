"""From an archive's files to facts, and from facts to a published graph."""
