"""What the tests of processes and of `run` share."""
import os
import subprocess
import time
from pathlib import Path

import pytest

NOBODY = 65534
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can become another user")
in_namespace = pytest.mark.skipif(
    subprocess.run("unshare -rmpf true", shell=True, capture_output=True).returncode != 0,
    reason="user namespaces are not available")


def eventually(condition):
    deadline = time.monotonic() + 30
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def state_of(pid):
    """The letter that ps shows, with Z also for a process that has gone."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[0]
    except (FileNotFoundError, ProcessLookupError):
        return "Z"


def children_of(pid, name):
    pids = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return [int(child) for child in pids if Path(f"/proc/{child}/comm").read_text() == name + "\n"]
