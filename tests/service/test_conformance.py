import subprocess
import sys
from pathlib import Path

from benchmarks.server import Server
from scripts.write_openapi import TARGET

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_schemathesis_finds_no_500_and_no_mismatch(tmp_path):
    with Server(tmp_path / "home", offline=1) as server:
        command = [Path(sys.executable).with_name("schemathesis"), "run", TARGET, "--url", server.url]
        options = ["--checks", CHECKS, "--phases", "examples,fuzzing", "--max-examples", "15", "--seed", "0"]
        options += [
            "--request-timeout",
            "120",
        ]  # a preview of the default tree takes seconds of processor time
        result = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout[-6000:]
        assert "Traceback" not in server.log
