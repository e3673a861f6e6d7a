"""The commands, by subject. Each imports what it needs when run, so that none pays for the others."""
