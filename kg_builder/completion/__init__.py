"""Completion: the facts that a catalogue lacks or has wrong, and the models that find them."""
