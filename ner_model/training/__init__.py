"""Making the tagger. Needs the `train` extra, except for the modules that only prepare text."""
