"""Settings: each is a `KGCACHE_*` variable."""

from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="KGCACHE_", env_ignore_empty=True, frozen=True)

    home: Path = Field(default_factory=lambda: user_data_path("kgcache"))

    # Remote sources
    offline: bool = False
    conceptnet_url: str = "https://api.conceptnet.io"
    sparql_url: str = "https://dbpedia.org/sparql"
