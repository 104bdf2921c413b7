"""What the service's tests share."""

import time

import requests


def refused(response, status, *words):
    """Assert that `response` is a problem document with this status, whose detail holds the words."""
    assert response.status_code == status, response.text[:300]
    assert response.headers["content-type"] == "application/problem+json"
    problem = response.json()
    assert problem["status"] == status
    assert all(word in problem["detail"] for word in words), problem["detail"]


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


def metric(url, prefix):
    lines = requests.get(f"{url}/metrics").text.splitlines()
    return sum(float(line.rsplit(" ", 1)[1]) for line in lines if line.startswith(prefix))
