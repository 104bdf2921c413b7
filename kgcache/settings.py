"""Settings: each is a `KGCACHE_*` variable."""

from pathlib import Path
from typing import Annotated

from platformdirs import user_data_path
from pydantic import AfterValidator, Field
from pydantic_settings import BaseSettings, SettingsConfigDict

UserPath = Annotated[Path, AfterValidator(Path.expanduser)]  # no shell expands ~ in an env file


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="KGCACHE_", env_ignore_empty=True, frozen=True)

    home: UserPath = Field(default_factory=lambda: user_data_path("kgcache"))
    cache_mib: int = Field(128, ge=0)
    """Memory for loaded trees, and as much again for loaded policies."""

    # Remote sources
    offline: bool = False
    conceptnet_url: str = "https://api.conceptnet.io"
    sparql_url: str = "https://dbpedia.org/sparql"
    conceptnet_dump_url: str = (
        "https://s3.amazonaws.com/conceptnet/downloads/2019/edges/conceptnet-assertions-5.7.0.csv.gz"
    )
    conceptnet_dump_sha256: str = "accd65fe94038584295574ddc26e1500c1919c8c4532bf771811cafd0948af7e"
    databus_url: str = "https://databus.dbpedia.org"
    source_timeout: float = Field(30, gt=0, le=3600)
    source_retries: int = Field(4, ge=0, le=20)
    source_backoff: float = Field(0.5, ge=0, le=60)
    source_requests_per_minute: int | None = Field(None, ge=1)
