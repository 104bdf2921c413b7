"""The package works away from the checkout."""

import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
import requests

from benchmarks.server import Server
from kgcache import shipped

ROOT = Path(__file__).parents[2]
EXTRAS = (
    "torch",
    "textworld",
    "gymnasium",
    "nltk",
    "matplotlib",
    "ray",
    "joblib",
    "scipy",
    "alfworld",
    "onnxruntime",
    "tokenizers",
    "huggingface_hub",
    "tensorboard",
    "kgcache",
)


def pip(*arguments):
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--quiet"]
    subprocess.run([sys.executable, "-m", "pip", *map(str, arguments), *offline], check=True)


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_a_base_install_serves(origin, tmp_path, monkeypatch):
    if origin == "wheel":
        pip("wheel", ROOT, "--wheel-dir", tmp_path)
        (source,) = tmp_path.glob("*.whl")
    elif (ROOT / ".git").exists() and shutil.which("git"):
        source = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("this is not a git checkout")

    # A new environment that borrows this one's libraries, less the extras and the checkout.
    venv.create(tmp_path / "venv", symlinks=True)
    (site,) = tmp_path.glob("venv/lib/*/site-packages")
    pip("install", source, "--target", site)
    for library in Path(sysconfig.get_path("purelib")).iterdir():
        if (
            not library.name.startswith(EXTRAS)
            and library.suffix != ".pth"
            and not (site / library.name).exists()
        ):
            (site / library.name).symlink_to(library)

    monkeypatch.chdir(tmp_path)
    command = [str(tmp_path / "venv/bin/python"), str(site / "bin/kgcache")]
    with Server(tmp_path / "home", command=[*command, "serve"]) as server:
        answer = requests.post(f"{server.url}/abstract", json={"text": "put apple in fridge"}).json()
        assert answer["phi"][-1] == "put entity in entity"
        assert (
            requests.post(f"{server.url}/trees", json={"name": "t", "objects": ["apple"]}).status_code == 201
        )
        assert "<title>" in requests.get(server.url).text
        step = {"observation": "", "commands": ["look"]}
        for policy in shipped.POLICIES:
            assert requests.post(f"{server.url}/policies/{policy}/act", json=step).json()["command"] == "look"
        assert requests.get(f"{server.url}/docs").ok
