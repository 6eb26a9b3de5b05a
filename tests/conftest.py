import os
import resource
from pathlib import Path

import pytest

pytest.register_assert_rewrite("support")


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """An install that has been moved since, unless TDFTRACE_PREFIX names one."""
    from support import BUILD, run
    if "TDFTRACE_PREFIX" in os.environ:
        return Path(os.environ["TDFTRACE_PREFIX"])
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """Each test works in a folder of its own, which also holds its default recorder files."""
    (tmp_path / "shm").mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TDFTRACE_DIR", str(tmp_path / "shm"))
    for name in ("TDFTRACE", "TDFTRACE_RUN", "JAVA_HOME", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    resource.setrlimit(resource.RLIMIT_CORE, (0, resource.getrlimit(resource.RLIMIT_CORE)[1]))
    yield
    for large in tmp_path.rglob("*"):
        if large.is_file() and large.stat().st_size > 1 << 22:
            large.unlink()
