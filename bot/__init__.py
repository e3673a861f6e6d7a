"""Reading a question, and serving answers over HTTP."""
