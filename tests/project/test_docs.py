"""The manual and the reference keep up with the code."""

import re
from pathlib import Path

import pytest
import typer.main

from kgcache.settings import Settings
from kgservice.cli import app
from kgservice.settings import ServerSettings
from scripts.write_openapi import TARGET, render

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text() for page in PAGES)


def commands(command, line):
    yield line
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{line} {name}")


def test_openapi_yaml_is_not_stale():
    assert TARGET.read_text() == render(), "run: python -m scripts.write_openapi"


def test_every_command_and_setting_is_in_the_manual():
    settings = [f"KGCACHE_{name.upper()}" for name in Settings.model_fields | ServerSettings.model_fields]
    assert [
        name for name in (*commands(typer.main.get_command(app), "kgcache"), *settings) if name not in MANUAL
    ] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
