"""Folders, archives and compressed files as operands, and the .dat files in them."""
import gzip
import json
import os
import random
import resource
import shutil
import subprocess
import tarfile
import zipfile
from pathlib import Path

import pytest

import trc_writer
from sent_files import (ARCHIVERS, COMPRESSORS, CORE, DAT, HEAP_DUMP, JAVACORE, lay_out, tarred,
                        trace, zipped, zstd)
from support import (CORPUS, TDFTRACE, contents, events, messages, needs, needs_corpus,
                     peak_memory, record, scaled, tool, unsanitized)

pytestmark = needs("zstd")

THREE = {"m.dat": DAT, "a.trc": trace(1), "b.trc": trace(2), "c.trc": trace(3)}
CLUTTER = {"notes.trc": b"not one", "VERSION": b"5.1\n", "empty": b"", "heapdump.phd": HEAP_DUMP,
           "core.dmp": CORE, "__MACOSX/._a.trc": b"\0\5\x16\7" + bytes(80)}


def save(name, content):
    Path(name).write_bytes(content)
    return name


def read(*operands, **more):
    """The events by the name of their file, and what was said."""
    result = tool("export", "--to", "jsonl", *operands, **more)
    by_file = {}
    for line in result.stdout.split("\n")[:-1]:
        event = json.loads(line)
        by_file.setdefault(event.pop("file"), []).append(event)
    return by_file, result.stderr


def piped(content, **more):
    with subprocess.Popen(["cat", save("piped", content)], stdout=subprocess.PIPE) as cat:
        return read("-", stdin=cat.stdout, **more)


def under(prefix, by_file):
    return {name.removeprefix(prefix): found for name, found in by_file.items()}


@pytest.fixture
def whole():
    lay_out("whole", THREE)
    by_file = under("whole/", read("whole")[0])
    assert len(by_file) == 3
    return by_file


def test_a_folder_is_its_files_and_the_rest_is_passed_over_quietly():
    lay_out("sent", {"m.dat": DAT, "x/y/no ending": trace(1), "z.txt": trace(2), **CLUTTER})
    os.mkfifo("sent/pipe")
    save("outside.trc", trace(3))
    for name, target in {"loop": ".", "x/up": "../..", "dangling": "gone", "self": "self",
                         "device": "/dev/zero", "zlink": "x"}.items():
        Path("sent", name).symlink_to(target)
    assert read("sent") == (read("sent/x/y/no ending", "sent/z.txt")[0], "")
    listing = tool("info", "sent").stdout
    assert "Passed over: 1 core file, 1 heap dump, 1 empty file, 3 other files" in listing


@pytest.mark.parametrize("archiver", ARCHIVERS)
def test_an_archive_gives_the_same_as_its_folder(archiver, whole):
    content = ARCHIVERS[archiver](dict(reversed({**THREE, **CLUTTER}.items())))
    by_file, said = read(save("sent", content))
    assert (under("sent/", by_file), said) == (whole, "")
    assert contents("sent") == contents("whole")
    assert under("-/", piped(content)[0]) == whole


@pytest.mark.parametrize("compressor", COMPRESSORS)
def test_compressed_files(compressor, whole):
    compress, plain = COMPRESSORS[compressor], THREE["a.trc"]
    save("m.dat", DAT)
    joined = compress(plain[:999]) + compress(plain[999:]) + bytes(8)
    assert read(save("x", joined)) == ({"x": whole["a.trc"]}, "")
    assert piped(compress(plain)) == piped(plain) == ({"-": whole["a.trc"]}, "")
    assert "javacore" in tool("info", save("j", compress(JAVACORE))).stdout


@pytest.mark.parametrize("seed", range(12))
def test_any_nesting_gives_the_same_events(seed, whole):
    rng = random.Random(seed)

    def pack(files):
        items = [(name, rng.choice([bytes, *COMPRESSORS.values()])(content))
                 for name, content in files.items()]
        rng.shuffle(items)
        inner = rng.randrange(len(items))
        if inner:
            items[:inner] = [("inner", pack(dict(items[:inner])))]
        return rng.choice([*ARCHIVERS.values()])(dict(items))

    by_file, said = read(save("sent", pack({**THREE, "noise": rng.randbytes(100000)})))
    assert ({Path(name).name: found for name, found in by_file.items()}, said) == (whole, "")


def test_names_as_people_make_them():
    content = zipped({"m.dat": DAT, "dumps\\a.trc": trace(1), "./données/b": trace(2),
                      "/../cafX": trace(3), "\x1b[2J": trace(4)}).replace(b"cafX", b"caf\xe9")
    assert set(read(save("z", content), env={"LC_ALL": "C"})[0]) == \
        {"z/dumps/a.trc", "z/données/b", "z/../caf\ufffd", "z/\x1b[2J"}
    assert "\x1b" not in tool("info", "z").stdout
    assert sorted(os.listdir()) == ["shm", "z"]


@pytest.mark.parametrize("flag", ["--sparse", "--format=v7"])
def test_a_recorder_in_an_unusual_tar(flag):
    record("note=kept")
    subprocess.run(["cp", "--sparse=always", "r.tdft", "sparse.tdft"], check=True)
    subprocess.run(["tar", flag, "-cf", "r.tar", "sparse.tdft"], check=True)
    assert contents("r.tar") == contents("r.tdft") != []


def test_a_place_inside_an_archive():
    save("z", zipped({"lib/m.dat": DAT, "n1/a": trace(1), "n10/b": trace(2),
                      "n2/in.tar": tarred({"c": trace(3), "d": trace(4)}), "bad": b"\x1f\x8b\x08"}))
    for place, names in {"z/n1": ["z/n1/a"], "z//n1/./": ["z/n1/a"], "z/n10/b": ["z/n10/b"],
                         "z/n2/in.tar/d": ["z/n2/in.tar/d"]}.items():
        by_file, said = read(place)
        assert (list(by_file), said) == (names, "")
    assert "no such trace or folder" in tool("info", "z/n3", status=1).stderr
    assert "Not a directory" in tool("info", save("x", trace(1)) + "/y", status=1).stderr


def test_what_was_sent_twice_is_read_once(whole):
    long = trace(5, 300)
    assert len(long) > 20000
    almost = long[:10000] + long[10000:-5000].replace(b"abc", b"cba") + long[-5000:]
    assert almost != long
    lay_out("more", {"1": long, "2": almost, "3.gz": gzip.compress(almost)})
    save("z", zipped(THREE))
    assert events("whole", "z", "whole/a.trc") == events("whole")
    copies = [line for line in tool("info", "more").stdout.splitlines() if "copy" in line]
    assert len(copies) == 1 and copies[0].endswith("more/3.gz (a copy of more/2)")


def garbled(content, at, size=8):
    return content[:at] + bytes(byte ^ 0x55 for byte in content[at:at + size]) + content[at + size:]


@pytest.mark.parametrize("through_pipe", [False, True])
@pytest.mark.parametrize("archiver", ["zip", "stored zip", "streamed zip"])
@pytest.mark.parametrize("distance, named", [(0, False), (40, True), (700, True)])
def test_a_damaged_member_costs_only_itself(archiver, distance, named, through_pipe, whole):
    with zipfile.ZipFile(save("z", ARCHIVERS[archiver](THREE))) as archive:
        start = archive.getinfo("b.trc").header_offset
    content = garbled(Path("z").read_bytes(), start + distance)
    by_file, said = piped(content, status=3) if through_pipe else read(save("z", content), status=3)
    by_file = under("-/" if through_pipe else "z/", by_file)
    assert (by_file["a.trc"], by_file["c.trc"]) == (whole["a.trc"], whole["c.trc"])
    assert ("/b.trc: damaged" if named else "a header is garbled") in said


def test_a_garbled_header_or_directory(whole):
    with tarfile.open(save("t", tarred(THREE))) as archive:
        start = archive.getmember("b.trc").offset
    by_file, said = read(save("t", garbled(tarred(THREE), start)), status=3)
    assert set(by_file) == {"t/a.trc", "t/c.trc"} and "t: damaged" in said
    content = zipped({"first": trace(4), **THREE})
    assert under("z/", read(save("z", garbled(content, 0)), status=3)[0]) == whole
    content = zipped(THREE)
    by_file, _ = read(save("z", garbled(content, content.rindex(b"PK\1\2"))), status=3)
    assert under("z/", by_file) == whole


@pytest.mark.parametrize("pack", [*ARCHIVERS.values(), lambda files: gzip.compress(tarred(files))])
def test_an_archive_that_is_cut_short_gives_what_is_there(pack, whole):
    content = pack({**THREE, "d.trc": trace(4, 2000)})
    by_file, said = read(save("z", content[:len(content) // 2]), status=3)
    assert len(by_file.pop("z/d.trc")) > 500 and under("z/", by_file) == whole
    assert all(line.startswith("tdftrace: z/d.trc: damaged") for line in said.splitlines())


def test_a_cut_zip_is_not_taken_for_the_zip_at_its_end(whole):
    content = zipped({**THREE, "in.zip": zipped({"d": trace(4)})}, zipfile.ZIP_STORED)
    outer_directory = content.index(b"PK\5\6") + 22
    assert len(read(save("z", content[:outer_directory]), status=3)[0]) == 4


def test_a_wrong_checksum_makes_the_history_partial():
    content = gzip.compress(trace(1))
    result = tool("info", save("x.gz", garbled(content, len(content) - 8, 4)), status=3)
    assert "x.gz: damaged" in result.stderr and "History:    partial" in result.stdout


def test_a_refused_trace_costs_only_itself_unless_it_is_named(whole):
    save("whole/bad", trc_writer.header(trc_writer.Layout(version=1)))
    save("whole/Snap.20260301.091502.812.0003.trc", b"")
    by_file, said = read("whole", status=3)
    assert under("whole/", by_file) == whole
    assert "whole/bad: " in said and "0003.trc: the file is empty" in said
    tool("format", "whole/a.trc", "whole/bad", status=1)


def test_encrypted_members():
    content = bytearray(zipped(THREE))
    for signature, flags in ((b"PK\3\4", 6), (b"PK\1\2", 8)):
        content[content.rindex(signature) + flags] |= 1
    by_file, said = read(save("z", content), status=3)
    assert len(by_file) == 2
    assert said == \
        "tdftrace: z: not read: c.trc is encrypted; unpack the archive with its password\n"


def test_with_nothing_to_read_it_says_what_was_found():
    lay_out("sent", CLUTTER)
    for operand in ("sent", save("z", zipped(CLUTTER))):
        [line] = tool("report", operand, status=1).stderr.splitlines()
        assert "nothing to read: found 1 core file, 1 heap dump" in line
    assert "found no files" in tool("report", save("z", zipped({})), status=1).stderr
    assert "no trace for them" in tool("report", save("m.dat", DAT), status=1).stderr
    assert "unpack it first" in tool("report", save("7", b"7z\xbc\xaf\x27\x1c"), status=1).stderr
    assert "not a trace" in tool("report", save("g", gzip.compress(b"hi")), status=1).stderr
    assert "heap dump" in tool("format", "sent/heapdump.phd", save("x", trace(1))).stderr


def test_inputs_without_events():
    save("javacore", JAVACORE)
    listing = tool("info", "javacore").stdout
    assert "Process:    812" in listing and "tdftrace report" in listing
    for command in (["format"], ["export", "--to", "trc", "-o", "out"], ["query", "select 1"]):
        said = tool(*command, "javacore", status=1).stderr
        assert "found 1 javacore, which 'tdftrace report' reads" in said
    result = tool("format", save("snap", trc_writer.header(trc_writer.Layout())))
    assert result.stdout == "" and "only a header" in result.stderr


def test_an_output_never_replaces_an_input():
    lay_out("sent", {**THREE, "copy": THREE["a.trc"], "z": zipped({"d": trace(4)})})
    save("good", trace(5))
    before = {path: path.read_bytes() for path in [*Path("sent").iterdir(), Path("good")]}
    for name in ("a.trc", "copy", "z", "m.dat"):
        tool("export", "--to", "jsonl", "sent", "-o", f"sent/{name}", status=2)
    tool("export", "--to", "trc", "sent", "-o", "sent/m.trc", status=2)
    tool("export", "--to", "csv", "good", "--defs", "sent/m.dat", "-o", "sent/m.dat", status=2)
    tool("report", "sent/z/d", "--html", "sent/z", status=2)
    tool("diff", "good", "sent", "--html", "good", status=2)
    assert before == {path: path.read_bytes() for path in before}
    expected = events("sent")
    for _ in range(2):
        tool("export", "--to", "jsonl", "sent", "-o", "sent/out.jsonl")
        tool("report", "sent", "--html", "sent/out.html")
    assert events("sent") == expected


def test_the_limit_on_layers():
    content = trace(1)
    for _ in range(16):
        content = gzip.compress(content)
    assert events(save("x", content))
    assert "over 16 layers" in tool("info", save("x", gzip.compress(content)), status=1).stderr


def test_archives_that_multiply_are_refused_and_cost_no_other_file(whole):
    content = zstd(bytes(1 << 20))
    for _ in range(5):
        content = zstd(tarred({str(n): content for n in range(16)}))
    save("whole/0", content)
    save("whole/a.trc", zstd(THREE["a.trc"]))
    by_file, said = read("whole", status=3)
    assert under("whole/", by_file) == whole
    assert said.count("\n") == 1 and "not read: it expands to over 2,000 times" in said


@unsanitized
def test_a_member_that_expands_too_far_is_refused_and_a_core_is_never_held(whole):
    zeros = zstd(bytes(16 << 20))
    save("z", zipped({"0": zstd(trace(9)) + zeros * 1000, **THREE}))
    by_file, said = read("z", status=3)
    assert under("z/", by_file) == whole and "z/0: not read: it expands to over 256 MiB" in said

    core = tarfile.TarInfo("core")
    core.size = 64 * (16 << 20) + 512
    save("t", zstd(core.tobuf() + CORE.ljust(512, b"\0")) + zeros * 64 + zstd(tarred(THREE)))
    assert peak_memory(TDFTRACE, "info", "t") < 64 << 20


@unsanitized
def test_large_members_are_held_packed(whole):
    layout = trc_writer.Layout(size=1 << 20)
    sparse = [trc_writer.Event(thread, trc_writer.START_TICKS + thread, 3)
              for thread in range(1, 161)]
    save("large", trc_writer.write(layout, sparse)[0])
    subprocess.run(["zstd", "-q", "large"], check=True)
    save("m.dat", DAT)
    assert contents("large.zst") == contents("large") != []
    assert peak_memory(TDFTRACE, "format", "large.zst", "--tail", "1") < \
        peak_memory(TDFTRACE, "format", "large", "--tail", "1") + (100 << 20)


def test_thousands_of_files_share_a_few_descriptors():
    count = scaled(2000)
    files = {f"{n % 50}/{n}": trc_writer.write(trc_writer.Layout(size=256), [
        trc_writer.Event(n + 1, trc_writer.START_TICKS + n, 3)])[0] for n in range(count)}
    lay_out("sent", {**files, "m.dat": DAT})
    save("z", zipped({**files, "m.dat": DAT}))
    for operand in ("sent", "z"):
        by_file, _ = read(operand,
                          preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (16, 16)))
        assert len(by_file) == count


def one_event(seed, module="m", number=3, payload=b""):
    event = trc_writer.Event(1, trc_writer.START_TICKS + seed, number, payload, module=module)
    return trc_writer.write(trc_writer.Layout(options=f"MAXIMAL=all,none=jvm{seed}"), [event])[0]


def saying(word):
    return DAT.replace(b"nothing", word.encode())


def test_each_trace_gets_the_nearest_definitions():
    files = {"a/dumps/1": one_event(1), "a/jre/lib/J9.dat": saying("a"),
             "b/2": one_event(2), "b/x": gzip.compress(saying("b")),
             "c/3": one_event(3), "top.dat": saying("top"),
             "d/4.trc": one_event(4), "d/0.dat": saying("other"), "d/4.dat": saying("own"),
             "e/5": one_event(5), "e/copy.dat": saying("a")}
    lay_out("sent", files)
    lay_out("jdk", {"lib/J9TraceFormat.dat": saying("home")})
    for operand in ("sent", save("z", zipped(files))):
        found = events(operand, env={"JAVA_HOME": "jdk"})
        assert [event["message"] for event in found] == ["a", "b", "top", "own", "a"]
        assert messages(operand, "--defs", "jdk") == ["home"] * 5
    assert messages("sent/d/4.trc", "sent/e/5") == ["own", "a"]


def test_definitions_beside_an_archive_and_under_java_home():
    lay_out(".", {"in/z": zipped({"x/1": one_event(1)}), "jdk/lib/J9.dat": saying("home")})
    assert events("in/z", env={"JAVA_HOME": "jdk"})[0]["message"] == "home"
    save("in/J9.dat", saying("beside"))
    assert events("in/z", env={"JAVA_HOME": "jdk"})[0]["message"] == "beside"


def test_a_dat_file_that_is_cut_short_serves_as_far_as_it_goes():
    lay_out("sent", {"1": one_event(1), "m.dat": DAT + b'm.4 0 1 1 N Trc_M_cut "  ha'})
    result = tool("format", "sent")
    assert "nothing" in result.stdout and "m.dat: warning: line 6" in result.stderr


def test_reports_need_no_definitions_and_complete_old_ones():
    dump = b"/tmp/javacore.20260301.091502.812.0001.txt\0"
    lay_out("sent", {"1": one_event(1, "j9dmp", 9, dump),
                     **{name: one_event(seed, name) for seed, name in enumerate("abcde", 2)}})
    [warning] = tool("format", "sent").stderr.splitlines()
    assert "and 3 more" in warning and "J9TraceFormat.dat" in warning
    for _ in ("without a .dat", "with an old one"):
        for narrowing in ([], ["--since", "+0s"]):
            result = tool("report", "summary", "--all", "sent", *narrowing)
            assert "javacore.20260301" in result.stdout and result.stderr == ""
        save("sent/old.dat", b'5.1\nj9dmp.0 0 1 1 N Trc_old "  old"\n')


@needs_corpus
def test_an_archive_of_real_incidents_gives_the_report_of_their_folder():
    for case in ("heap-gencon", "deadlock", "core-crash", "native-threads-empty-snap"):
        shutil.copytree(CORPUS / "incidents" / case, Path("sent", case))
    Path("other").mkdir()
    expected = tool("report", "sent", "--json").stdout
    for kind in ("zip", "gztar"):
        os.rename(shutil.make_archive("packed", kind, "sent"), "other/sent")
        assert tool("report", "sent", "--json", cwd="other").stdout == expected
