#include "runtime/life_cycle/description.h"

#include "base/io.h"
#include "runtime/basics/clock.h"
#include "runtime/basics/program_name.h"
#include "runtime/ring/metadata.h"
#include "runtime/ring/recorder.h"

#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

static void add_property(const char *key, const char *value)
{
    if (value)
        metadata_append(&(struct record_draft){.id = RECORD_PROPERTY, .strings = {key, value}});
}

static void add_command(void)
{
    char command[512];
    ssize_t size = read_small_file("/proc/self/cmdline", command, sizeof command);
    if (size <= 0)
        return;
    for (ssize_t i = 0; i < size; i++)
        command[i] = command[i] ? command[i] : ' ';
    command[size - 1] = '\0';
    add_property("command", command);
}

/* Processes share a monotonic clock if they share a boot and a time namespace. */
static void add_clock(void)
{
    const size_t boot_id_size = 36;
    char buffer[3 * SINK_RESERVE_LIMIT];
    struct sink name = sink_over(buffer, sizeof buffer);
    if (read_small_file("/proc/sys/kernel/random/boot_id", name.at, boot_id_size) > 0) {
        name.at += boot_id_size;
        ssize_t size = readlink("/proc/self/ns/time", name.at, SINK_RESERVE_LIMIT);
        name.at += size > 0 ? size : 0;
    } else {
        sink_hex(&name, recorder.identity.recording);
    }
    struct boot_record fixed = {clock_wall_offset()};
    metadata_append(&(struct record_draft){
        .id = RECORD_BOOT, .fixed = BYTES_OF(fixed), .strings = {sink_string(&name)}});
}

/* Says in whose terms the pid is. */
static void add_pid_namespace(void)
{
    char name[64] = "";
    if (readlink("/proc/self/ns/pid", name, sizeof name - 1) > 0)
        add_property("pid_namespace", name);
}

void describe_process(void)
{
    add_clock();
    struct utsname system;
    add_property("host", uname(&system) == 0 ? system.nodename : NULL);
    add_property("program", program_name());
    add_property("probes", secure_getenv("TDFTRACE_PROBES"));
    add_command();
    add_pid_namespace();
}
