"""The stand-in for OpenJ9's traceformat."""
from pathlib import Path

import pytest

import trc_writer
from support import CORPUS, LIBEXEC, needs_corpus, run, tool
from trc_writer import START_TICKS, Event, Layout

TRACEFORMAT = LIBEXEC / "traceformat"
FLAGS = {"indent": "-indent", "timezone": "-timezone=+05:30", "raw-time": "-format_time=no",
         "summary": "-summary"}


def with_sorted_threads(path):
    before, rest = Path(path).read_bytes().split(b"Active threads\n")
    threads, after = rest.split(b"\n\n", 1)
    return before, sorted(threads.split(b"\n")), after


@needs_corpus
def test_the_corpus_byte_for_byte():
    expected = sorted(CORPUS.glob("trc/*/*.fmt"))
    assert len(expected) == 18
    for path in expected:
        name, *variant, _ = path.name.split(".")
        result = run(TRACEFORMAT, path.with_name(name + ".trc"), "out.fmt",
                     *map(FLAGS.get, variant),
                     f"-datfile={CORPUS}/dat/J9TraceFormat.dat,{CORPUS}/dat/OMRTraceFormat.dat")
        assert with_sorted_threads("out.fmt") == with_sorted_threads(path), path.name
        assert result.stderr == "" or path.parent.name == "synthetic"


@needs_corpus
def test_one_warning_for_each_missing_component():
    errors = tool("format", CORPUS / "trc/omr/port.trc", "--defs",
                  CORPUS / "dat/OMRTestTraceFormat.dat").stderr
    assert errors.count("component omrport") == 1


def formatted(template, payload, *flags, layout=Layout(), ticks=START_TICKS + 1500):
    Path("m.dat").write_text(f'5.1\nm.0 0 1 1 N A "  {template}"\n')
    Path("x.trc").write_bytes(trc_writer.write(layout, [Event(0x20, ticks, 0, payload)])[0])
    output = run(TRACEFORMAT, "x.trc", *flags).stdout
    return Path("x.trc.fmt").read_text().splitlines()[-1], output


@pytest.mark.parametrize("template, fields, values, text", [
    ("%08x %05d %X 0x%x", "Iiii", [31, -3, 171, -1], "00000x1f 000-3 0xab 0xffffffff"),
    ("%llx %llu %-4d|%.3u", "qqiI", [-1, -2, 5, 7], "0x-1 -2 5   |007"),
    ("%f %.2f %g %f %f %f", "6d", [1e7, 1.25e-5, 0.001, 100, -0.0, 1234.5678],
     "1.0E7 1.25E-5 0.001 100.0 -0.0 1234.5678"),
    ("%hd %ld %#x %o %d", "hqIIi", [-2, 1 << 40, 255, 8, 9], "-2 1099511627776 0xff 10 9"),
    ("%.2s %.*s", "5sH2s", ["éab".encode(), 2, b"a\0"], "éab a\0"),
    ("%d %p", "", [], "??? 0x???"),
    ("%d %p", "i", [1], "1 0x<missing in trace>"),
])
def test_spelling(template, fields, values, text):
    line, _ = formatted(template, Layout().pack(fields, *values))
    assert line == f"22:13:20.000001500 *0x0000000000000020 m.0                 Event       {text}"


def test_other_counters():
    seconds = Layout(counter=3)
    assert formatted("", b"", layout=seconds, ticks=3661 << 32 | 5)[0][:19] == "01:01:01.000000005 "
    assert formatted("", b"", layout=Layout(counter=0))[0][:17] == f"{START_TICKS + 1500:016x} "


def test_closing_count_statistics_threads_and_status():
    _, output = formatted("x", b"", "-statistics")
    assert "Total bytes: 13\n" in output and "m.0: 1 (level 1)" in output
    assert output.endswith("Completed processing of 1 tracepoints with 0 warnings and 0 errors\n")
    assert "of 0 tracepoints" in formatted("x", b"", "-threads=0x21,5")[1]
    run(TRACEFORMAT, "absent.trc", status=1)
    run(TRACEFORMAT, "x.trc", "-nonsense", status=2)
    run(TRACEFORMAT, "x.trc", "/dev/full", status=1)
