"""Pure functions from a query to its Cypher, parameters and Chinese sentence."""
