"""From a typed message to a request: `reader.read` runs the steps, which have a module each."""
