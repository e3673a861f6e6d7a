"""What a build publishes: the graph, embedded or in Neo4j, and its name table."""
