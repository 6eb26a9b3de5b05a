"""Health Center recordings, and the profile and jit reports on a JVM's events."""
import collections
import random
import re
import struct
import zipfile
from pathlib import Path

import pytest

import trc_writer
from java_writer import Jvm, dictionary, frame
from support import CORPUS, needs_corpus, tool
from test_reports import report

HCD = CORPUS / "trc/jvm/profile.hcd"


def write_hcd(path, frames, names):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("methoddictionary", names)
        archive.writestr("cpu", "startCPU@#1@#0.3\n")
        archive.writestr("trace", b"".join(frames))
    return path


def own_samples(*paths):
    hot = report("profile", *paths)["hot"]
    return {row["name"]: row["samples"] for row in hot if row["samples"]}


@pytest.mark.parametrize("seed", range(4))
def test_random_samples_are_counted_as_they_were_taken(seed):
    rng = random.Random(seed)
    jvm = Jvm(size=400, big=seed % 2 == 1, pointer=4 if seed == 2 else 8)
    names = {key: f"p/C.m{key}()V" for key in range(1, 7)}
    stacks = [rng.choices(range(1, 10), k=rng.randint(1, 30)) for _ in range(150)]
    for stack in stacks:
        jvm.thread = rng.choice([0x100, 0x200, 0x300])
        jvm.sample(*stack)
    stacks = [[names.get(key, hex(key)) for key in stack] for stack in stacks]
    write_hcd("x.hcd", jvm.frames(), dictionary(names))
    profile = report("profile", "x.hcd")
    for row in profile["hot"]:
        assert row["samples"] == sum(stack[0] == row["name"] for stack in stacks)
        assert row["total_share"] == pytest.approx(
            100 * sum(row["name"] in stack for stack in stacks) / len(stacks), abs=0.01)
    assert profile["totals"] == {
        "samples": 150, "threads": 3, "deepest": max(map(len, stacks)), "unnamed_methods": 3,
        "unnamed_samples": sum(stack[0].startswith("0x") for stack in stacks)}
    folded = tool("export", "--to", "folded", "x.hcd").stdout.splitlines()
    counts = collections.Counter(";".join(reversed(stack)) for stack in stacks)
    assert sorted(folded) == sorted(f"{stack} {count}" for stack, count in counts.items())


def test_a_name_holds_while_its_method_is_at_that_address():
    jvm = Jvm()
    jvm.sample(1)
    jvm.sample(2)
    jvm.sample(3)
    jvm.load("p/A.loaded()V", 1)
    jvm.compiled("p/A.compiled()V", key=2)
    jvm.aot_load("p/A.cached()V", key=3)
    jvm.sample(1)
    jvm.sample(2)
    jvm.load("p/B.successor()V", 2)
    jvm.sample(2)
    assert own_samples(jvm.save()) == {"0x1": 1, "p/A.loaded()V": 1, "p/A.compiled()V": 2,
                                       "p/A.cached()V": 1, "p/B.successor()V": 1}
    assert "innermost of 1 of the 6 samples" in report("profile", "x.trc")["notes"][0]


def test_callers_without_a_sample_are_dropped():
    jvm = Jvm()
    jvm.fire("j9jit", 40, jvm.pointers(5, 6))
    jvm.sample(1, 2)
    jvm.fire("j9jit", 41, jvm.pointers(7))
    assert tool("export", "--to", "folded", jvm.save()).stdout == "0x2;0x1 1\n"
    assert any(note.startswith("3 frames") for note in report("profile", "x.trc")["notes"])


def test_the_main_caller_is_summed_over_stacks():
    jvm = Jvm()
    for stack in [(1, 2, 10), (1, 2, 11), (1, 2, 12), (1, 3), (1, 3)]:
        jvm.sample(*stack)
    assert report("profile", jvm.save())["hot"][0]["caller"] == "0x2"


def test_a_dictionary_names_only_its_own_recording(monkeypatch):
    for number, name in enumerate(["p/A.first()V", "p/A.second()V", None]):
        monkeypatch.setattr(trc_writer, "START_MS", trc_writer.START_MS + 10**6)
        jvm = Jvm()
        jvm.sample(1)
        if name:
            write_hcd(f"{number}.hcd", jvm.frames(), dictionary({1: name}))
    Path("methoddictionary").write_bytes(dictionary({1: "p/A.stray()V"}))
    assert own_samples("0.hcd", "1.hcd", jvm.save(), "methoddictionary") == \
        {"p/A.first()V": 1, "p/A.second()V": 1, "0x1": 1}


def test_a_dictionary_is_read_as_far_as_it_is_whole():
    jvm = Jvm()
    for key in (1, 2, 3):
        jvm.sample(key)
    names = b"\xef\xbb\xbf#MethodDictionarySource\r\n1=p/A.f()V\r\n???\r\n2=p/A.g()I\r\n3=p/A.h()Lj"
    write_hcd("x.hcd", jvm.frames(), names)
    result = tool("export", "--to", "folded", "x.hcd", status=None)
    assert sorted(result.stdout.splitlines()) == ["0x3 1", "p/A.f()V 1", "p/A.g()I 1"]
    assert "method dictionary is garbled" in result.stderr


def five_threads():
    """Each has one record, with one sample."""
    jvm = Jvm()
    for jvm.thread in range(1, 6):
        jvm.sample(jvm.thread)
    return jvm.frames()


@pytest.mark.parametrize("spoil", [
    lambda whole: b"XXXX" + whole[4:],
    lambda whole: whole[:4] + struct.pack(">Q", 1 << 60) + whole[12:],
    lambda whole: whole[:4] + struct.pack(">Q", 2000) + whole[12:],
    lambda whole: whole[:40],
    lambda whole: whole[:7],
    lambda whole: bytes(9000)], ids=["tag", "huge", "long", "cut", "cut-head", "zeros"])
@pytest.mark.parametrize("spoilt", [1, 3, 5])
def test_a_bad_frame_costs_only_itself(spoil, spoilt):
    frames = five_threads()
    frames[spoilt] = spoil(frames[spoilt])
    write_hcd("x.hcd", frames, dictionary({}))
    result = tool("report", "profile", "x.hcd", status=None)
    assert set(re.findall(r"^  0x(\d) ", result.stdout, re.M)) == set("12345") - {str(spoilt)}
    assert "damaged" in result.stdout and "x.hcd/trace" in result.stderr


def test_headers_that_repeat_differ_or_are_lost(monkeypatch):
    frames = five_threads()
    Path("trace").write_bytes(b"".join([*frames[:3], frames[0], *frames[3:]]))
    assert len(own_samples("trace")) == 5
    monkeypatch.setattr(trc_writer, "START_MS", trc_writer.START_MS + 10**6)
    Path("trace").write_bytes(b"".join([*frames[:3], *five_threads()]))
    result = tool("report", "profile", "trace", status=None)
    assert "Samples: 2 " in result.stdout and "another trace begins" in result.stderr
    Path("trace").write_bytes(b"".join(frames[1:]))
    assert "lost its header" in tool("report", "profile", "trace", status=1).stderr
    Path("trace").write_bytes(frame(b"HCTH", frames[0][12:])[:120])
    assert "cut short" in tool("report", "profile", "trace", status=None).stderr


def test_a_narrow_column_keeps_the_method():
    jvm = Jvm()
    jvm.load("org/example/" + "deep/" * 20 + "Store.fetch(Ljava/lang/String;)V", 1)
    jvm.sample(1)
    assert "/deep/Store.fetch(...)  " in tool("report", "profile", jvm.save()).stdout


def test_compilations():
    jvm = Jvm()
    jvm.aot_load("p/A.f()V", us=50)
    jvm.compiled("p/A.f()V", us=2000, reason="G")
    jvm.compiled("p/A.f()V", "very-hot", us=30000, reason="T", prefix="profiled ")
    jvm.fail("p/A.g()V")
    jvm.compiled("p/A.g()V", us=1000)
    jvm.fail("p/A.huge()V")
    jvm.begin("p/A.last()V")
    jvm.fire("j9jit", 1)
    jit = report("jit", jvm.save())
    assert jit["totals"] == {"compilations": 3, "total_ms": 33, "recompilations": 2,
                             "aot_loads": 1, "failures": 2, "retried": 1}
    assert [(row["level"], row["count"], row["total_ms"]) for row in jit["levels"]] == \
        [("profiled very-hot", 1, 30), ("warm", 2, 3), ("AOT load", 1, 0.05)]
    assert [row["reason"] for row in jit["recompilations"]] == ["G", "T"]
    assert [(row["method"], row["not_retried"]) for row in jit["failures"]] == \
        [("p/A.huge()V", 1), ("p/A.g()V", 0)]
    assert [row["method"] for row in jit["unfinished"]] == ["p/A.last()V"]
    assert "code cache was full" in jit["findings"][0]["text"]
    assert not any("3 compilations" in finding["text"] for finding in jit["findings"])
    assert re.search(r"given up: 2\s+Of those, retried: 1", tool("report", "jit", "x.trc").stdout)
    assert not any("Snap" in note for note in jit["notes"])


def test_an_old_jvm_recompiles_without_saying_so():
    jvm = Jvm()
    for key in (1, 1, 2):
        jvm.compiled_by_old_jvm("p/A.f()V", 1500, key)
    totals = report("jit", jvm.save())["totals"]
    assert [totals[key] for key in ("compilations", "total_ms", "recompilations", "aot_loads")] == \
        [3, 4.5, 1, None]


def test_what_was_off_is_not_zero_and_a_snap_says_how_little_it_has():
    jvm = Jvm(options="none\nmaximal=j9jit.44", ring=True, mode=0)
    jvm.compiled("p/A.f()V")
    jit = report("jit", jvm.save())
    assert (jit["totals"]["failures"], jit["totals"]["aot_loads"]) == (None, None)
    assert any("only the last few" in note for note in jit["notes"])


@needs_corpus
def test_a_real_recording():
    whole = report(HCD)
    profile = whole["profile"]
    assert [profile["totals"][key] for key in ("samples", "threads", "deepest")] == [1024, 16, 109]
    assert [(row["name"].split("(")[0], row["samples"]) for row in profile["hot"][:3]] == \
        [("0x8a0178", 62), ("0x5f4690", 49), ("java/util/concurrent/ConcurrentHashMap.get", 32)]
    assert whole["jit"]["totals"]["compilations"] == 46
    with_definitions = report(HCD, "--defs", CORPUS / "dat")
    assert [with_definitions[name] for name in ("profile", "jit")] == [profile, whole["jit"]]
    tool("report", "profile", HCD, "--html", "x.html")
    assert "ThreadPoolExecutor.runWorker" in Path("x.html").read_text()


@needs_corpus
@pytest.mark.parametrize("snap", ["agent", "heap-exhausted", "native-fault", "native-leak"])
def test_compilations_equal_those_that_traceformat_lists(snap):
    listed = (CORPUS / f"trc/jvm/{snap}.fmt").read_text(errors="replace")
    ends = re.findall(r" j9jit\.44 .* time=(\d+)us .* RR=(.)", listed)
    totals = report("jit", CORPUS / f"trc/jvm/{snap}.trc")["totals"]
    assert totals["compilations"] == len(ends)
    assert totals["total_ms"] == pytest.approx(sum(int(us) for us, _ in ends) / 1000)
    assert totals["recompilations"] == sum(reason != "-" for _, reason in ends)
    assert [totals["aot_loads"], totals["failures"]] == \
        [listed.count(" j9jit.45 "), listed.count(" j9jit.5 ")]
