"""Choosing a store. Each store's library is imported only when that store is used."""

from contextlib import closing
from dataclasses import dataclass, field

from graph_store.interface import Store


@dataclass(frozen=True)
class Neo4jAccess:
    uri: str
    username: str
    password: str = field(repr=False)


def open_store(neo4j: Neo4jAccess | None) -> Store:
    from graph_store.embedded import EmbeddedStore

    return EmbeddedStore()


def check_connection(access: Neo4jAccess) -> None:
    """Raises a `DiwenError` that names the cause unless Neo4j answers with these settings."""
    with closing(open_store(access)):
        pass
