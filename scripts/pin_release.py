"""Pin a release, so that tests/released holds every later one to it.

python -m scripts.pin_release COMMIT    record what that commit stores, answers and offers
python -m scripts.pin_release linker    record the digest of a new linker's answers
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
PINS = ROOT / "tests" / "released"


def pin(commit: str) -> None:
    """Run today's recorder on the code of `commit`."""
    short = subprocess.check_output(["git", "rev-parse", "--short=7", commit], cwd=ROOT, text=True).strip()
    archive = subprocess.check_output(["git", "archive", short], cwd=ROOT)
    with tempfile.TemporaryDirectory() as code:
        subprocess.run(["tar", "-x", "-C", code], input=archive, check=True)
        packages = os.pathsep.join(f"{code}/{folder}" for folder in (".", "service", "clients/python"))
        _record(short, PYTHONPATH=packages)


def _record(what: str, **variables: str) -> None:
    done = subprocess.run([sys.executable, PINS / "record.py", what], env=os.environ | variables)
    sys.exit(done.returncode)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["linker"]:
            _record("linker")
        case [commit]:
            pin(commit)
        case _:
            sys.exit(__doc__)
