#include "cli/probing.h"

#include "probes/probe_names.h"

#include <fcntl.h>
#include <gelf.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* Within the folder of libraries. */
#define PROBES_PATH "tdftrace/libtdftrace-probes.so"

static enum status parse_list(const char *list, unsigned *chosen)
{
    static const char *const names[] = {PROBE_NAMES, "all", NULL};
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

enum status preload_probes(const char *list)
{
    unsigned chosen = 0;
    if (parse_list(list, &chosen) != STATUS_DONE)
        return STATUS_USAGE;
    char own[PATH_MAX] = "";
    char relative[PATH_MAX + 64];
    char library[PATH_MAX];
    (void)!readlink("/proc/self/exe", own, sizeof own - 1);
    snprintf(relative, sizeof relative, "%.*s../lib/" PROBES_PATH, (int)(basename(own) - own), own);
    if (!realpath(relative, library))
        return fail("cannot find the probes at %s", relative);
    if (strpbrk(library, " :"))
        return fail("LD_PRELOAD cannot name %s, which has a blank or a colon in it; install "
                    "tdftrace elsewhere",
                    library);

    struct sink value = sink_growing();
    const char *earlier = getenv("LD_PRELOAD");
    /* The runtime too, or a program's own run path could choose an older one for the probes. */
    sink_printf(&value, "%s:%.*slibtdftrace.so.1%s%s", library,
                (int)(strlen(library) - strlen(PROBES_PATH)), library, earlier ? ":" : "",
                earlier ? earlier : "");
    setenv("LD_PRELOAD", sink_string(&value), 1);
    sink_rewind(&value, 0);
    sink_unsigned(&value, chosen);
    setenv("TDFTRACE_PROBES", sink_string(&value), 1);
    sink_free(&value);
    return STATUS_DONE;
}

/* The loader itself can be run as a program, and then honours LD_PRELOAD. Only it has a name. */
static bool has_soname(Elf *elf)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_DYNAMIC)
            continue;
        GElf_Dyn entry;
        for (int i = 0; gelf_getdyn(elf_getdata(section, NULL), i, &entry); i++) {
            if (entry.d_tag == DT_SONAME)
                return true;
        }
    }
    return false;
}

static bool is_static(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ, NULL);
    size_t count = 0;
    bool needs_no_loader = elf_getphdrnum(elf, &count) == 0 && count > 0;
    for (size_t i = 0; i < count; i++) {
        GElf_Phdr header;
        if (gelf_getphdr(elf, (int)i, &header) && header.p_type == PT_INTERP)
            needs_no_loader = false;
    }
    needs_no_loader = needs_no_loader && !has_soname(elf);
    elf_end(elf);
    close(fd);
    return needs_no_loader;
}

const char *obstacle_to_probing(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return NULL;
    if (((status.st_mode & S_ISUID) && status.st_uid != getuid()) ||
        ((status.st_mode & S_ISGID) && status.st_gid != getgid()))
        return "is set-uid or set-gid, so the loader ignores the probes";
    return is_static(path) ? "is statically linked, so no library can be preloaded into it" : NULL;
}
