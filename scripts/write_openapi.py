"""Write openapi.yaml from the app: `python -m scripts.write_openapi`."""

import json
from pathlib import Path

import yaml

from kgservice.app import create_app

TARGET = Path(__file__).parents[1] / "openapi.yaml"


def render() -> str:
    document = json.loads(json.dumps(create_app().openapi()))  # no shared objects, so no YAML anchors
    return yaml.safe_dump(document, sort_keys=False, allow_unicode=True, width=110)


if __name__ == "__main__":
    TARGET.write_text(render(), encoding="utf-8")
