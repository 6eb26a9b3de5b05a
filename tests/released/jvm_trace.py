"""A made-up .trc file that puts a row in every table of the reports that are about a JVM."""
from pathlib import Path

import trc_writer
from trc_writer import START_TICKS, Event, Layout

EVENT, ENTRY, EXIT = 0, 2, 4
SPACES = "%zu %zu %zu %zu"
# Module, id, type, name, template and arguments. Reports know tracepoints by their ids.
STEPS = [
    ("j9mm", 133, EVENT, "Trc_MM_failure_start", SPACES, 0, 10, 5, 90),
    ("j9mm", 135, EVENT, "Trc_MM_exclusive", "%zu.%zu", 1, 500),
    ("j9mm", 474, EVENT, "Trc_MM_global_start", "global"),
    ("j9mm", 54, EVENT, "Trc_MM_mark_start", "mark"),
    ("j9mm", 55, EVENT, "Trc_MM_mark_end", "marked"),
    ("j9mm", 475, EVENT, "Trc_MM_global_end", SPACES, 0, 0, 60, 100),
    ("j9mm", 24, EVENT, "Trc_MM_expanded", "%zu", 4096),
    ("j9mm", 134, EVENT, "Trc_MM_failure_end", SPACES, 10, 10, 50, 90),
    ("j9mm", 100, EVENT, "Trc_MM_no_room", "%zu %zu %s", 512, 0, "old"),
    ("j9mm", 82, EVENT, "Trc_MM_excessive", "excessive"),
    ("j9shr", 10, EVENT, "Trc_SHR_starting", "%s", "cache"),
    ("j9shr", 11, EVENT, "Trc_SHR_started", "started"),
    ("j9shr", 1326, EVENT, "Trc_SHR_found", "found"),
    ("j9shr", 1327, EVENT, "Trc_SHR_missed", "%s", "a/B"),
    ("j9shr", 662, EVENT, "Trc_SHR_method", "%p", 0x100),
    ("j9shr", 358, EVENT, "Trc_SHR_read_wait", "%p %s", 0x200, "finder"),
    ("j9shr", 361, EVENT, "Trc_SHR_read_locked", "locked"),
    ("j9shr", 2045, EVENT, "Trc_SHR_full", "full"),
    ("j9jvmti", 0, ENTRY, "Trc_JVMTI_jvmtiGetTag_Entry", "env=%p", 0x300),
    ("j9jvmti", 1, EXIT, "Trc_JVMTI_jvmtiGetTag_Exit", "returning %d", 20),
    ("j9jvmti", 2, ENTRY, "Trc_JVMTI_jvmtiHookThreadEnd_Entry", "hook"),
    ("j9jvmti", 3, EXIT, "Trc_JVMTI_jvmtiHookThreadEnd_Exit", "hooked"),
    ("j9jvmti", 4, ENTRY, "Trc_JVMTI_jvmtiRawMonitorWait_Entry", "env=%p", 0x300),
    ("j9jvmti", 5, EXIT, "Trc_JVMTI_jvmtiRawMonitorWait_Exit", "returning %d", 0),
    ("omrport", 333, ENTRY, "Trc_PRT_allocate_Entry", "%zu %s", 10, "a.c:1"),
    ("omrport", 322, EXIT, "Trc_PRT_allocate_Exit", "%p", 0x400),
]


def payload(template, values):
    number = "i" if template.endswith("%d") else "q"
    return b"".join(value.encode() + b"\0" if isinstance(value, str)
                    else Layout().pack(number, value) for value in values)


def definitions():
    """A .dat file may leave out no id."""
    for module in sorted({step[0] for step in STEPS}):
        used = {step[1]: step[2:5] for step in STEPS if step[0] == module}
        for number in range(max(used) + 1):
            kind, name, template = used.get(number, (EVENT, "unused", ""))
            yield f'{module}.{number} {kind} 1 1 N {name} "  {template}"\n'


def write_jvm_trace():
    """Gives the arguments that name it and its definitions."""
    Path("jvm.dat").write_text("5.1\n" + "".join(definitions()))
    events = [Event(1, START_TICKS + (i + 1) * 10**6, number, module=module,
                    payload=payload(template, values))
              for i, (module, number, _, _, template, *values) in enumerate(STEPS)]
    Path("jvm.trc").write_bytes(trc_writer.write(Layout(), events)[0])
    return ["jvm.trc", "--defs", "jvm.dat"]
