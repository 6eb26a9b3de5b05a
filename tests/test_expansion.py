"""Small files that claim to hold a great deal are refused before they cost it."""
import struct
import zlib
from pathlib import Path

import pytest

from stack_programs import build_traced
from support import TDFTRACE, events, needs, run, tool, unsanitized
from tdft_writer import (ACTIVE, EVENTS, FIRST_ID, METADATA, MODULE, THREAD, block, compress,
                         content, segment)


def test_this_writer_is_understood():
    Path("t.tdft").write_bytes(segment([block(EVENTS, *content([(FIRST_ID, b"ab")] * 3))]))
    assert [event["thread"] for event in events("t.tdft")] == ["7"] * 3


LARGEST_MODULE = content([(MODULE, struct.pack("<4I", 32, 16384, 0, 0) + b"m\0\0")])


def repeated_metadata():
    active = block(METADATA, *content([(ACTIVE, struct.pack("<I", 32) + bytes(16384))] * 7))
    return segment([block(METADATA, *LARGEST_MODULE), *[active] * 5000])


def huge_modules():
    return b"".join(segment([block(METADATA, *LARGEST_MODULE, recording=i)], i)
                    for i in range(1, 2000))


def a_large_block_in_each_track():
    large = content([(FIRST_ID, bytes(65000))] * 2)
    return segment([block(EVENTS, *large, track=track) for track in range(4000)])


def endless_threads():
    return segment([
        block(EVENTS, *content([(THREAD, struct.pack("<Q", i << 20 | n)) for n in range(8000)]),
              sequence=i) for i in range(1, 12)])


@unsanitized
@pytest.mark.parametrize("write", [repeated_metadata, huge_modules, a_large_block_in_each_track,
                                   endless_threads])
def test_a_trace_that_expands_too_far(write):
    size = Path("t.tdft").write_bytes(write())
    # The program's own libraries and stacks take the rest.
    limit = (64 << 20) + 256 * size + (200 << 20)
    result = run("prlimit", f"--as={limit}", TDFTRACE, "format", "--select", "none", "t.tdft",
                 status=3, env={"MALLOC_ARENA_MAX": "1"})
    assert "expands to more than 64 MiB and 256 times its size" in result.stderr


@pytest.mark.parametrize("compressed, size, complaint", [
    (compress(bytes(20 << 20)), 1000, "does not decompress"),
    (*content([(FIRST_ID, bytes(65000))] * 3)[:2], "sizes are impossible"),
    (content([(FIRST_ID, bytes(65000))] * 3)[0], 1000, "does not unpack"),
], ids=["zstd", "claimed", "packed"])
def test_a_block_that_expands_too_far(compressed, size, complaint):
    Path("t.tdft").write_bytes(segment([block(EVENTS, compressed, size)]))
    assert complaint in tool("format", "t.tdft", status=3).stderr


@unsanitized
@needs("strace")
def test_overlapping_bad_blocks_are_not_all_read():
    header = bytearray(block(METADATA, b"", 1000))
    struct.pack_into("<I", header, 8, 200_003)
    size = Path("t.tdft").write_bytes(segment([header] * 4000))
    run("strace", "-o", "reads", "-e", "trace=pread64", TDFTRACE, "info", "t.tdft", status=3)
    lines = Path("reads").read_text().splitlines()
    assert sum(int(line.split()[-1]) for line in lines if line.startswith("pread")) < 20 * size


def add_compressed_section(path, claimed_size):
    """Its header claims the size, and nothing but the claim may be looked at."""
    image = bytearray(Path(path).read_bytes())
    [table] = struct.unpack_from("<Q", image, 40)
    [count] = struct.unpack_from("<H", image, 60)
    image += bytes(-len(image) % 8)
    section = struct.pack("<IIQQ", 1, 0, claimed_size, 1) + zlib.compress(bytes(1000))
    headers = image[table:table + 64 * count] + struct.pack(
        "<IIQQQQIIQQ", 0, 1, 0x800, 0, len(image), len(section), 0, 0, 8, 0)
    image += section + bytes(-len(section) % 8)
    struct.pack_into("<Q", image, 40, len(image))
    struct.pack_into("<H", image, 60, count + 1)
    Path(path).write_bytes(image + headers)


@unsanitized
def test_an_object_whose_sections_expand_too_far_gives_no_names():
    build_traced("gcc", "walker.c", "walker")
    run("./walker", "walk", options="ring=r.tdft")
    add_compressed_section("walker", 60 << 20)
    assert events()[0]["stack"][0]["function"] == "leaf"
    add_compressed_section("walker", 60 << 20)
    assert events()[0]["stack"][0]["function"] != "leaf"
    assert "cannot be read" in tool("export", "--to", "jsonl", "r.tdft").stderr
