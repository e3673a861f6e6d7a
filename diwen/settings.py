"""What the environment sets."""

import re
from pathlib import Path
from typing import Any

from pydantic import SecretStr, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from geology.errors import InputError
from graph_store.stores import Neo4jAccess

_ORIGIN = re.compile(r"(https?://(?:[a-z0-9.-]+|\[[0-9a-f:]+\]))(:\d+)?/?")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_ignore_empty=True)

    neo4j_uri: str | None = None
    neo4j_username: str = "neo4j"
    neo4j_password: SecretStr = SecretStr("")
    diwen_staff_token: SecretStr | None = None
    diwen_allowed_origins: str = ""
    diwen_rate_limit: int = 300
    diwen_question_log: int = 1000
    rasa_url: str | None = None
    diwen_rasa_token: SecretStr = SecretStr("")
    diwen_rasa_project: Path | None = None

    @field_validator("diwen_rate_limit", "diwen_question_log", mode="before")
    @classmethod
    def _is_a_count(cls, value: Any, field: ValidationInfo) -> Any:
        if not re.fullmatch(r"[0-9]{1,9}", str(value).strip()):
            raise InputError(f"{str(field.field_name).upper()} 应是整数，0 表示关闭；现在是“{value}”。")
        return value

    @property
    def origins(self) -> list[str]:
        """As browsers send them: in lower case, with no default port and no final slash."""
        origins = []
        for written in re.findall(r"[^\s,，]+", self.diwen_allowed_origins):
            if not (origin := _ORIGIN.fullmatch(written.lower())):
                raise InputError(
                    f"DIWEN_ALLOWED_ORIGINS 里的“{written}”不是网站地址。"
                    "请逐个列出，形如 https://www.example.org，不带路径和通配符；中文域名请写成 xn-- 形式。"
                )
            usual_port = ":443" if origin[1].startswith("https:") else ":80"
            origins.append(origin[1] + (origin[2] or "").removesuffix(usual_port))
        return origins

    @property
    def neo4j(self) -> Neo4jAccess | None:
        if not self.neo4j_uri:
            return None
        return Neo4jAccess(self.neo4j_uri, self.neo4j_username, self.neo4j_password.get_secret_value())

    @property
    def staff_token(self) -> str | None:
        return self.diwen_staff_token.get_secret_value() if self.diwen_staff_token else None
