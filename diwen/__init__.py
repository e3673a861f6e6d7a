"""The front door: command line, settings and the Python API."""
