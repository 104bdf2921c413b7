import os
import re
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import settings

from benchmarks.server import Server

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

# No test may reach a real service or the user's own store: remote sources point at a closed loopback port.
for remote in ("CONCEPTNET", "SPARQL", "CONCEPTNET_DUMP", "DATABUS"):
    os.environ[f"KGCACHE_{remote}_URL"] = "http://127.0.0.1:9"
os.environ["HF_ENDPOINT"] = "http://127.0.0.1:9"


# What some platform has no build of, with the extra that brings it.
OPTIONAL = {"torch": "policy", "textworld": "games", "jericho": "games", "ray": "ray", "alfworld": "alfworld"}
LACKING = {module: extra for module, extra in OPTIONAL.items() if not find_spec(module)}
if LACKING and os.environ.get("KGCACHE_TEST_ALL"):
    raise pytest.UsageError(f"KGCACHE_TEST_ALL is set, but these are not installed: {', '.join(LACKING)}")


def skipped_if_lacking(report):
    """A test that fails for want of such a package, in this process or in one that it starts, is skipped."""
    for module, extra in LACKING.items() if report.failed else ():
        if re.search(f"No module named '{module}'|needs the .?'{extra}.?' extra", report.longreprtext):
            report.outcome, report.longrepr = "skipped", (report.fspath, 0, f"{module} is not installed")
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return skipped_if_lacking((yield))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return skipped_if_lacking((yield))


def pytest_make_parametrize_id(val, argname):
    """Keep bytes out of a test's id. Packed files hold the time, and all workers must collect the same ids."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(scope="session", autouse=True)
def default_home(tmp_path_factory):
    os.environ["KGCACHE_HOME"] = str(tmp_path_factory.mktemp("home"))


@pytest.fixture(scope="session")
def data():
    """The folder of public games and gold sets."""
    folder = os.environ.get("KGCACHE_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("set KGCACHE_TEST_DATA to the folder of public data (docs/development.md)")
    return Path(folder)


@pytest.fixture(scope="session")
def encoder_folder():
    """The folder that holds the sentence encoder's files."""
    folder = os.environ.get("KGCACHE_TEST_ENCODER")
    if not folder or not Path(folder).is_dir() or not find_spec("onnxruntime"):
        pytest.skip("set KGCACHE_TEST_ENCODER to the encoder's folder (docs/development.md)")
    return Path(folder)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A real server that tests share, so each names its own trees. `Server(home, …)` starts another."""
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running
