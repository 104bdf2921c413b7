"""The server's own settings."""

from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

from kgcache.settings import UserPath


class ServerSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="KGCACHE_", env_ignore_empty=True, frozen=True)

    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    workers: int = Field(1, ge=1)
    token: SecretStr | None = None
    read_only: bool = False
    preload: UserPath | None = None
    build_wait: float = Field(30, ge=0)
    upload_timeout: float = Field(60, gt=0)
    access_log: bool = False
