"""The classic taggers that the networks are compared with."""
