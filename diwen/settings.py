"""What the environment sets."""

from pathlib import Path

from pydantic import SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

from graph_store.stores import Neo4jAccess


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_ignore_empty=True)

    neo4j_uri: str | None = None
    neo4j_username: str = "neo4j"
    neo4j_password: SecretStr = SecretStr("")
    diwen_staff_token: SecretStr | None = None
    rasa_url: str | None = None
    diwen_rasa_token: SecretStr = SecretStr("")
    diwen_rasa_project: Path | None = None

    @property
    def neo4j(self) -> Neo4jAccess | None:
        if not self.neo4j_uri:
            return None
        return Neo4jAccess(self.neo4j_uri, self.neo4j_username, self.neo4j_password.get_secret_value())

    @property
    def staff_token(self) -> str | None:
        return self.diwen_staff_token.get_secret_value() if self.diwen_staff_token else None
