"""The server's own settings."""

import re
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import Field, SecretStr, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from kgcache.settings import UserPath

_PORT = 8000


class ServerSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="KGCACHE_", env_ignore_empty=True, frozen=True)

    host: str = "127.0.0.1"
    port: int = Field(_PORT, ge=0, le=65535)
    allowed_hosts: Annotated[tuple[str, ...], NoDecode] = ()
    workers: int = Field(1, ge=1)
    token: SecretStr | None = None
    read_only: bool = False
    preload: UserPath | None = None
    preload_replace: bool = False
    build_wait: float = Field(30, ge=0)
    upload_timeout: float = Field(60, gt=0)
    access_log: bool = False

    @field_validator("port", mode="before")
    @classmethod
    def _ignore_service_link(cls, port: object) -> object:
        """Kubernetes sets KGCACHE_PORT=tcp://… if a Service is named kgcache. That is its port, not the pod's."""
        return _PORT if isinstance(port, str) and re.match(r"(tcp|udp|sctp)://", port) else port

    @field_validator("allowed_hosts", mode="before")
    @classmethod
    def _split_hosts(cls, hosts: object) -> object:
        """Take a list with commas or spaces, and reduce any URL or `name:port` in it to the name."""
        if not isinstance(hosts, str):
            return hosts
        entries = re.findall(r"[^\s,]+", hosts)
        return [urlsplit(entry if "//" in entry else f"//{entry}").hostname for entry in entries]
