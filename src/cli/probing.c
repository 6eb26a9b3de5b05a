#include "cli/probing.h"

#include "cli/executables.h"
#include "cli/libraries.h"
#include "probes/common/probe_names.h"

#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

/* Only OpenJ9 reads it. Any JVM would read JAVA_TOOL_OPTIONS, and say so on stderr. */
#define AGENT_VARIABLE "OPENJ9_JAVA_OPTIONS"
/* What would end a path, or be expanded in it, in that variable and in LD_PRELOAD. */
#define SPECIAL_IN_AGENT_PATH "=\":$\n"
#define SPECIAL_IN_PRELOAD " \t\n:$"

enum {
    /* The agent is no part of the preloaded library, nor of "all". */
    WANTS_AGENT = PROBE_ALL + 1
};

static enum status parse_list(const char *list, unsigned *chosen)
{
    static const char *const names[] = {PROBE_NAMES, "jvm", "all", NULL};
    struct slice rest = slice_of(list);
    do {
        char typed[64];
        slice_copy(typed, sizeof typed, slice_trim(slice_take_until(&rest, ',')));
        unsigned i = 0;
        while (names[i] && !slice_is(slice_of(typed), names[i]))
            i++;
        if (!names[i])
            return unknown_word("probe", typed, names);
        *chosen |= names[i + 1] ? 1U << i : PROBE_ALL;
    } while (rest.size > 0);
    return STATUS_DONE;
}

static unsigned chosen_probes;

/* Ours comes first, so that the user's own setting wins. */
static void let_asan_start(void)
{
    const char *earlier = getenv("ASAN_OPTIONS");
    struct sink value = sink_growing();
    sink_printf(&value, ASAN_MAY_COME_LATER "%s%s", earlier ? ":" : "", earlier ? earlier : "");
    setenv("ASAN_OPTIONS", sink_string(&value), 1);
    sink_free(&value);
}

/* Ours comes first, so that options after the user's own -agentpath win. */
static enum status offer_agent(void)
{
    char folder[PATH_MAX];
    if (spell_library_folder(AGENT_PATH, SPECIAL_IN_AGENT_PATH, folder) != STATUS_DONE)
        return STATUS_FAILED;
    const char *earlier = getenv(AGENT_VARIABLE);
    const char *quote = strpbrk(folder, " \t") ? "\"" : "";
    struct sink value = sink_growing();
    sink_printf(&value, "%s-agentpath:%s/" AGENT_PATH "%s%s%s", quote, folder, quote,
                earlier ? " " : "", earlier ? earlier : "");
    setenv(AGENT_VARIABLE, sink_string(&value), 1);
    sink_free(&value);
    return STATUS_DONE;
}

static enum status preload(bool with_probes)
{
    char folder[PATH_MAX];
    if (spell_library_folder(PROBES_PATH, SPECIAL_IN_PRELOAD, folder) != STATUS_DONE)
        return STATUS_FAILED;
    struct sink value = sink_growing();
    const char *earlier = getenv("LD_PRELOAD");
    if (with_probes)
        sink_printf(&value, "%s/" PROBES_PATH ":", folder);
    /* The runtime too, or a program's own run path could choose an older one for the probes. */
    sink_printf(&value, "%s/" RUNTIME_PATH "%s%s", folder, earlier ? ":" : "",
                earlier ? earlier : "");
    setenv("LD_PRELOAD", sink_string(&value), 1);
    sink_rewind(&value, 0);
    sink_unsigned(&value, chosen_probes & PROBE_ALL);
    if (with_probes)
        setenv("TDFTRACE_PROBES", sink_string(&value), 1);
    sink_free(&value);
    let_asan_start();
    return STATUS_DONE;
}

enum status choose_probes(const char *list)
{
    return parse_list(list, &chosen_probes);
}

const char *foreign_c_library(const char *path)
{
    char loaded[PATH_MAX];
    find_loaded_file(path, loaded);
    enum c_library wanted = c_library_of(loaded);
    if (wanted == C_LIBRARY_UNKNOWN || has_libraries_for(wanted))
        return NULL;
    return wanted == C_LIBRARY_MUSL ? "runs on musl, and this tdftrace has libraries only for "
                                      "glibc; the portable tarball has both"
                                    : "runs on glibc, and this tdftrace has libraries only for "
                                      "musl; the portable tarball has both";
}

enum status arrange_libraries(const char *path, bool traces_functions)
{
    bool with_probes = chosen_probes & PROBE_ALL;
    if (!chosen_probes && !traces_functions)
        return STATUS_DONE;
    /* A library for another C library would keep the program from starting. */
    if (foreign_c_library(path))
        return STATUS_DONE;
    enum status status = chosen_probes & WANTS_AGENT ? offer_agent() : STATUS_DONE;
    return status == STATUS_DONE && (with_probes || traces_functions) ? preload(with_probes)
                                                                      : status;
}

bool probes_only_jvms(void)
{
    return chosen_probes == WANTS_AGENT;
}

const char *obstacle_to_probing(const char *path)
{
    char loaded[PATH_MAX];
    find_loaded_file(path, loaded);
    struct stat status;
    if (stat(loaded, &status) != 0)
        return NULL;
    if (((status.st_mode & S_ISUID) && status.st_uid != getuid()) ||
        ((status.st_mode & S_ISGID) && status.st_gid != getgid()))
        return "is set-uid or set-gid, so the loader ignores the probes";
    if (getuid() != 0 && getxattr(loaded, "security.capability", NULL, 0) > 0)
        return "has file capabilities, so the loader ignores the probes";
    if (!is_statically_linked(loaded))
        return foreign_c_library(path);
    return strcmp(loaded, path) == 0
               ? "is statically linked, so no library can be preloaded into it"
               : "has a statically linked interpreter, so no library can be preloaded into it";
}

void warn_of_own_allocator(const char *program, const char *path)
{
    char loaded[PATH_MAX];
    find_loaded_file(path, loaded);
    if (chosen_probes & PROBE_MEM && has_own_malloc(loaded))
        say("%s has an allocator linked into it, which the mem probe cannot get in front of",
            program);
}
