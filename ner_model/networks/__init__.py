"""The neural architectures, in torch."""
