/* The probes by name. `tdftrace run` passes the chosen ones in TDFTRACE_PROBES as a sum of bits. */
#ifndef TDFT_PROBES_COMMON_PROBE_NAMES_H
#define TDFT_PROBES_COMMON_PROBE_NAMES_H

enum probe {
    PROBE_MEM = 1,
    PROBE_VMEM = 2,
    PROBE_FILE = 4,
    PROBE_DL = 8,
    PROBE_SIGNAL = 16,
    PROBE_CPU = 32,
    PROBE_CRASH = 64,
    PROBE_WAIT = 128,
    PROBE_ALL = 255
};

#define PROBE_NAMES "mem", "vmem", "file", "dl", "signal", "cpu", "crash", "wait"

/*
 * A shared ASan refuses to start behind another library, but the probes pass every call on to it.
 */
#define ASAN_MAY_COME_LATER "verify_asan_link_order=0"

#endif
