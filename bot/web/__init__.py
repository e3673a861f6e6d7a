"""What the chat widget needs of the server, and what makes the server safe to expose."""
