"""Damage to our own format, and the reader's use of memory."""
import random
from pathlib import Path

import pytest

from support import (TDFTRACE, events, messages, needs, peak_memory, record, subject, tool,
                     unsanitized)


@pytest.fixture(params=["ring={r.tdft,1m}", "output=r.tdft"])
def whole(request):
    subject("threads=2,2000", options=request.param)
    return Path("r.tdft").read_bytes()


def test_a_cut_file(whole):
    truth = set(messages())
    size = len(whole.rstrip(b"\0")) * 2 // 3
    Path("r.tdft").write_bytes(whole[:size])
    assert f"offset {size}" in tool("format", "r.tdft", status=3).stderr
    read = [event["message"] for event in events(status=3) if event["type"] != "Lost"]
    assert len(read) > 1000 and set(read) <= truth


def test_an_overwritten_stretch_costs_only_its_chunk(whole):
    middle = whole.index(b"TBLK", len(whole.rstrip(b"\0")) // 2) + 200
    Path("r.tdft").write_bytes(whole[:middle] + bytes(100) + whole[middle + 100:])
    assert "damaged at offset" in tool("format", "r.tdft", status=3).stderr
    assert 2500 < len(events(status=3)) < 4000


def test_random_damage_never_crashes(whole):
    rng = random.Random(3)
    for _ in range(40):
        content = bytearray(whole)
        for _ in range(rng.choice([1, 20])):
            content[rng.randrange(rng.choice([128, len(whole)]))] = rng.randrange(256)
        Path("r.tdft").write_bytes(content)
        assert tool("format", "r.tdft", "--indent", status=None).returncode in (0, 1, 3)


def test_a_later_format_is_refused():
    record("note=a")
    content = Path("r.tdft").read_bytes()
    Path("r.tdft").write_bytes(content[:8] + b"\x63" + content[9:])
    assert "later release" in tool("format", "r.tdft", status=1).stderr


@unsanitized
@needs("/usr/bin/time")
@pytest.mark.parametrize("step", ["threads=8,625000", "blocked_threads=2000,1000"])
def test_memory_is_bounded(step):
    subject(step, options="output=o.tdft")
    assert peak_memory(TDFTRACE, "format", "o.tdft") < 64 << 20
