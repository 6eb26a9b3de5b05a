import resource

import pytest

pytest.register_assert_rewrite("support")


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
