"""Choosing a store. Each store's library is imported only when that store is used."""

from contextlib import closing

from graph_store.interface import Neo4jAccess, Store

__all__ = ["Neo4jAccess", "check_connection", "open_store"]


def open_store(neo4j: Neo4jAccess | None) -> Store:
    if neo4j:
        from graph_store.neo4j_store import Neo4jStore

        return Neo4jStore(neo4j)
    from graph_store.embedded import EmbeddedStore

    return EmbeddedStore()


def check_connection(access: Neo4jAccess) -> None:
    """Raises a `DiwenError` that names the cause unless Neo4j answers with these settings."""
    with closing(open_store(access)) as store:
        store.check()
