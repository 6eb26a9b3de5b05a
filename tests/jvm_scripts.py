"""Scripts for the stand-in JVM of tests/jvm, written out or made from a real JVM's trace."""
import re
from pathlib import Path

import trc_writer
from support import CORPUS, LIBRARIES, TARGET, events

STAND_IN = TARGET / "tests/stand_in_jvm"
AGENT = LIBRARIES / "libtdftrace-jvm.so"
MAIN = 0x1A00
CONVERSION = re.compile(r"%[-+ #0]*[\d*]*(\.[\d*]*)?(ll|[hlLzP])?([a-zA-Z%])")
DAT = trc_writer.DAT + """m.4 0 1 5 N Trc_M_detail "  detail %d"
m.5 0 1 3 N Trc_M_step "  step %d"
m.6 12 1 1 N Assert_M_true "* ** ASSERTION FAILED ** at %s:%d: %s"
m.7 0 1 5 N Trc_M_other "  other"
""" + "".join(f'j9trc.{i} 0 1 1 N Trc_J_{i} "  %p %s %p"\n' for i in range(7))


def text(value):
    return "null" if value is None else "x" + value.encode(errors="surrogateescape").hex()


def spec_of(template):
    spec = b""
    for precision, length, letter in CONVERSION.findall(template):
        if letter == "s":
            spec += b"\x0a\xff" if "*" in precision else b"\xff"
        elif letter in "eEfgG":
            spec += b"\x07"
        elif letter in "pJ" or length in ("z", "P"):
            spec += b"\x06"
        elif letter != "%":
            spec += b"\x01" if letter == "c" else {"": b"\x04", "h": b"\x02"}.get(length, b"\x08")
    return spec


def word(value):
    if isinstance(value, float):
        return f"d{value!r}"
    return str(value % 2**64) if isinstance(value, int) else text(value)


def event(env, label, spec, *values):
    module, number = label.split(".")
    shown_spec = "null" if spec is None else "x" + spec.hex()
    return " ".join([f"{env} event {module} {number} {shown_spec}", *map(word, values)])


def started(env, name):
    return [f"{env} name {text(name)}", f"{env} start"]


def write_script(*lines, before=()):
    opening = [*before, f"{MAIN} name {text('main')}", f"{MAIN} early", f"{MAIN} init"]
    Path("script").write_text("\n".join([*opening, *lines]) + "\n")


def java(*options, agent="ring=r.tdft", home="home"):
    """The command. Its definitions are in home/lib, where no reader looks."""
    Path("home/lib").mkdir(parents=True, exist_ok=True)
    Path("home/lib/J9TraceFormat.dat").write_text(DAT)
    loading = [] if agent is None else [f"-agentpath:{AGENT}={agent}"]
    return [STAND_IN, *loading, f"-Xhome:{home}", *options, "script"]


def real_home():
    Path("real").mkdir(exist_ok=True)
    Path("real/lib").symlink_to(CORPUS / "dat")
    return "real"


def real_specs():
    lines = [line for name in ("J9", "OMR")
             for line in (CORPUS / f"dat/{name}TraceFormat.dat").read_text().splitlines()[1:]]
    return {line.split()[0]: spec_of(line.partition('"')[2]) for line in lines}


def passed_values(spec, shown):
    """What the JVM passed, from the arguments as JSON has them."""
    values = []
    for kind, value in zip(spec.replace(b"\x0a\xff", b"\x0a"), shown, strict=True):
        if kind == 0x0A:
            values += [len(value.encode()), value]
        elif kind == 0x01:
            values.append(ord(value or "\0"))
        elif kind == 0x07:
            values.append(float(value))
        else:
            values.append(value if kind == 0xFF or isinstance(value, int) else int(value, 0))
    return values


def replay_of(trace):
    """The lines, and the events that a listener would have got: not the engine's, nor copies."""
    specs = real_specs()
    kept = [one for one in events(trace, "--defs", CORPUS / "dat")
            if one["name"] and one["component"] != "dg" and one["thread"] != "0x0"
            and None not in one["args"].values()]
    lines, names = [], {}
    for one in kept:
        env = int(one["thread"], 16)
        if names.get(env, "(unnamed thread)") != one["thread_name"]:
            names[env] = one["thread_name"]
            lines += started(env, names[env])
        label = f"{one['component']}.{one['id']}"
        spec = specs[label]
        lines.append(event(env, label, spec, *passed_values(spec, one["args"].values())))
    return lines, kept
