"""Where the files of each release are kept, and how they are read back."""
import gzip
import json
from pathlib import Path

HERE = Path(__file__).parent
SOURCES = HERE / "programs"
FIXTURES = HERE.parent / "fixtures"
RELEASES = sorted(path.parent.name for path in HERE.glob("*/interface.json"))
# Frozen C has this suffix, which keeps formatters and linters away from it.
FROZEN = ".in"
LARGEST_PLAIN_FILE = 40_000


def interface(release):
    return json.loads((HERE / release / "interface.json").read_text())


def stored_traces(release):
    """By kind. They are listed and not searched for, so one that goes missing fails its tests."""
    paths = [FIXTURES / name for name in interface(release)["traces"]]
    return {path.stem.split("-")[-1]: path for path in paths}


def save_expected(trace, suffix, text):
    content = text.encode()
    if len(content) > LARGEST_PLAIN_FILE:
        content, suffix = gzip.compress(content, mtime=0), suffix + ".gz"
    trace.with_suffix(suffix).write_bytes(content)


def expected(trace, suffix):
    """What the release that wrote the trace made of it."""
    plain = trace.with_suffix(suffix)
    if plain.exists():
        return plain.read_text()
    return gzip.decompress(trace.with_suffix(suffix + ".gz").read_bytes()).decode()


def expected_events(trace):
    return [json.loads(line) for line in expected(trace, ".jsonl").splitlines()]


def thaw(release, part):
    """Copies a release's `include` or `generated` folder here, under the files' real names."""
    folder = HERE / release / part
    for frozen in folder.rglob("*" + FROZEN):
        copy = Path(part, frozen.relative_to(folder)).with_suffix("")
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(frozen.read_bytes())
    return Path(part)
