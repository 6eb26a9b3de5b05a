"""The file probe, against strace."""
import errno
import re
from pathlib import Path

from probing import compiled, fill_folder, probed, real_commands
from support import LIBC, events, needs, needs_glibc, run, tool, unsanitized

pytestmark = unsanitized
CALLS = {
    "open": "open openat creat", "close": "close", "dup": "dup dup2 dup3 fcntl",
    "read": "read pread64 readv preadv preadv2", "copy": "sendfile copy_file_range",
    "write": "write pwrite64 writev pwritev pwritev2", "closerange": "close_range",
    "stat": "stat lstat newfstatat statx", "unlink": "unlink unlinkat"}
OPERATIONS = {call: operation for operation, calls in CALLS.items() for call in calls.split()}
BY_PATH = ("open", "stat", "unlink")


def ours(calls):
    """Keeps the calls on the test's own files, and names what each descriptor was opened as."""
    names, kept = {}, []
    for operation, subject, result in calls:
        if operation in BY_PATH:
            name = re.sub(r"tmp\w{6}$", "tmp", subject.replace(f"{Path.cwd()}/", ""))
            name = name if re.fullmatch(r"d(/.*)?|\d+", name) else None
        elif operation in ("close", "closerange"):
            name = names.pop(subject, None)
        else:
            name = names.get(subject)
        if operation in ("open", "dup") and isinstance(result, int):
            names[result], result = name, 0
        if name:
            kept.append((operation, name, result))
    return kept


def seen_by_strace(*command):
    run("strace", "-o", "calls", "-e", "trace=" + ",".join(f"?{call}" for call in OPERATIONS),
        *command)
    for line in Path("calls").read_text().splitlines():
        match = re.fullmatch(r"(\w+)\((.*)\) += (-1 \w+|\w+).*", line)
        if not match or (match[1] == "fcntl" and "F_DUPFD" not in line):
            continue
        operation, words = OPERATIONS[match[1]], match[2].split(", ")
        if operation in BY_PATH:
            subject = re.search(r'"(.*?)"', match[2])[1]
        else:
            subject = int(words[match[1] == "sendfile"])
        yield operation, subject, match[3][3:] if match[3][0] == "-" else int(match[3])


def seen_by_probe(*command):
    probed("file", *command)
    for event in events("p.tdft", "-s", "probe_file"):
        operation, _, step = event["name"].removeprefix("Trc_File_").partition("_")
        operation = "open" if operation == "fopen" else operation
        values = list(event["args"].values())
        if step == "Entry":
            subject = values[0]
        elif step == "Failed" and operation in CALLS:
            yield operation, subject, errno.errorcode[event["args"]["errno"]]
        elif operation in CALLS:
            yield operation, subject, values[0] if values else 0


def compare_with_strace(*command):
    fill_folder(2)
    expected = ours(seen_by_strace(*command))
    fill_folder(2)
    seen = ours(seen_by_probe(*command))
    if command[0] == "sort":
        # It calls euidaccess, and the stat inside that is libc's own.
        expected, seen = ([call for call in side if call[0] != "stat"] for side in (expected, seen))
    assert seen == expected
    return expected


@needs("strace")
@real_commands("sqlite3", "jq", "tar", "xz", "sort", "cmake")
def test_real_programs_agree_with_strace(command):
    calls = compare_with_strace(*command)
    assert any(call[:2] == ("read", "d/numbers") and call[2] > 0 for call in calls)


@needs("strace")
def test_every_name_of_a_call_agrees_with_strace():
    calls = compare_with_strace(compiled("file_names.c"))
    assert set(CALLS) - {operation for operation, _, _ in calls} <= {LIBC and "closerange"}
    made = [event["args"]["path"] for event in events("p.tdft", "-s", "Trc_File_named")]
    removed = [event["args"]["path"] for event in events("p.tdft", "-s", "Trc_File_unlink_Entry")]
    assert len(made) >= 4 and made == [path for path in removed if "XXXXXX" not in path][:len(made)]


@needs_glibc
def test_bad_pointers_errno_and_cancellation_are_left_alone():
    program = compiled("bad_calls.c", "-w")
    plain = run(program).stdout
    assert f"errno {errno.EFAULT}" in plain and "cancelled 1 after 1" in plain
    assert probed("all", program).stdout == plain
    paths = [event["args"]["path"] for event in events("p.tdft", "-s", "Trc_File_open_Entry")]
    assert paths[:16] == [None] * 15 + ["at-edge"]


@needs_glibc
def test_fortified_calls_are_still_checked():
    run("gcc", "-O2", "-D_FORTIFY_SOURCE=2", "-xc", "-", "-o", "strict", input="""
        #include <fcntl.h>
        #include <unistd.h>
        int main(int count, char **words) { char bytes[8]; volatile int n = O_CREAT;
            return count > 1 ? open("f", n) : read(0, bytes, n); }""")
    assert "buffer overflow" in probed("file", "./strict", status=134).stderr
    assert "invalid open call" in probed("file", "./strict", "open", status=134).stderr


def test_what_the_probe_cannot_see_is_not_called_never():
    probed("file", "true")
    assert ": not seen:" in tool("info", "--why", "Trc_File_open_Entry", "p.tdft").stdout
