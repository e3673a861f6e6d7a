"""Reaching a Neo4j server, and saying in the user's words why it cannot be reached."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

import neo4j
from neo4j.exceptions import ConfigurationError, DriverError, Neo4jError

from geology.errors import DiwenError, InputError, UnavailableError
from graph_store.interface import Neo4jAccess, QueryTimeoutError

_CONNECT_SECONDS = 3.0
_ACQUIRE_SECONDS = 5.0

# Failures are raised; without a handler the driver would also print them.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Neo4jServer:
    """Connects on first use, and again whenever the server comes back."""

    def __init__(self, access: Neo4jAccess) -> None:
        self._database: str | None = None
        try:
            parts = urlsplit(access.uri)
            if not (parts.hostname and parts.scheme.startswith(("neo4j", "bolt"))):
                raise ValueError("not the address of a Bolt server")
            self.address = f"{parts.hostname}:{parts.port or 7687}"
            self._driver = neo4j.GraphDatabase.driver(
                access.uri,
                auth=(access.username, access.password),
                connection_timeout=_CONNECT_SECONDS,
                connection_acquisition_timeout=_ACQUIRE_SECONDS,
                # Trying each pooled connection before use finds a restarted or frozen server without any retry.
                liveness_check_timeout=0,
                notifications_min_severity=neo4j.NotificationMinimumSeverity.OFF,
                telemetry_disabled=True,
                fetch_size=-1,
            )
        except (ValueError, ConfigurationError):
            # Neither the URI nor the driver's words are repeated: they may hold a password.
            raise InputError("NEO4J_URI 的格式不对。应形如 neo4j://主机:7687，不含用户名、密码和路径。") from None

    @contextmanager
    def session(self, writing: bool = False) -> Iterator[neo4j.Session]:
        """Routed to a reader or to the writer. The server's failures leave it as a `DiwenError`."""
        mode = neo4j.WRITE_ACCESS if writing else neo4j.READ_ACCESS
        try:
            if self._database is None:
                # Naming the user's home database saves each later session a round trip.
                with self._driver.session(default_access_mode=mode) as session:
                    self._database = session.run("RETURN 1").consume().database
            with self._driver.session(database=self._database, default_access_mode=mode) as session:
                yield session
        except Neo4jError as error:
            if explanation := self._explain(error):
                raise explanation from error
            raise
        except (DriverError, OSError) as error:
            raise UnavailableError(
                f"连接不上 Neo4j（{self.address}）。请确认它已经启动，且 NEO4J_URI 的协议、主机和端口正确。"
            ) from error

    def close(self) -> None:
        self._driver.close()

    def _explain(self, error: Neo4jError) -> DiwenError | None:
        """None for a fault in the Cypher itself, which no user can put right."""
        code = error.code or ""
        if code.endswith((".Unauthorized", ".AuthenticationRateLimit")):
            return UnavailableError(
                f"Neo4j（{self.address}）不接受这个用户名或密码。请检查 NEO4J_USERNAME 和 NEO4J_PASSWORD。"
            )
        if code.endswith(".CredentialsExpired"):
            return UnavailableError(f"Neo4j（{self.address}）要求先更改密码。请更改后再设置 NEO4J_PASSWORD。")
        if ".Security." in code:
            return UnavailableError(f"NEO4J_USERNAME 在 Neo4j（{self.address}）里的权限不够（{code}）。")
        if ".TransactionTimedOut" in code:
            return QueryTimeoutError()
        if code.startswith(("Neo.ClientError.Statement.", "Neo.ClientError.Schema.")):
            return None
        # The code alone: the server's message may quote the archive.
        return UnavailableError(f"Neo4j（{self.address}）暂时无法完成请求（{code}）。请稍后再试，或查看它的日志。")
