"""Matches the records of two files that share no ids: `diwen align`."""
