#include "cli/probing.h"

#include "base/io.h"
#include "cli/libraries.h"
#include "probes/common/probe_names.h"

#include <fcntl.h>
#include <gelf.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

/* Within the folder of libraries. */
#define PROBES_PATH "tdftrace/libtdftrace-probes.so"
#define AGENT_PATH "libtdftrace-jvm.so"
/* Only OpenJ9 reads it. Any JVM would read JAVA_TOOL_OPTIONS, and say so on stderr. */
#define AGENT_VARIABLE "OPENJ9_JAVA_OPTIONS"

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
    char relative[PATH_MAX + 64];
    char library[PATH_MAX];
    library_path(relative, sizeof relative, AGENT_PATH);
    if (!realpath(relative, library))
        return fail("cannot find the JVM agent at %s", relative);
    if (strpbrk(library, "=\""))
        return fail("-agentpath cannot name %s, which has = or a quote in it; install tdftrace "
                    "elsewhere",
                    library);
    const char *earlier = getenv(AGENT_VARIABLE);
    const char *quote = strpbrk(library, " \t") ? "\"" : "";
    struct sink value = sink_growing();
    sink_printf(&value, "%s-agentpath:%s%s%s%s", quote, library, quote, earlier ? " " : "",
                earlier ? earlier : "");
    setenv(AGENT_VARIABLE, sink_string(&value), 1);
    sink_free(&value);
    return STATUS_DONE;
}

static enum status find_probes(char library[PATH_MAX])
{
    char relative[PATH_MAX + 64];
    library_path(relative, sizeof relative, PROBES_PATH);
    if (!realpath(relative, library))
        return fail("cannot find the probes at %s", relative);
    if (strpbrk(library, " :"))
        return fail("LD_PRELOAD cannot name %s, which has a blank or a colon in it; install "
                    "tdftrace elsewhere",
                    library);
    return STATUS_DONE;
}

static enum status preload(bool with_probes)
{
    char probes[PATH_MAX];
    if (find_probes(probes) != STATUS_DONE)
        return STATUS_FAILED;
    struct sink value = sink_growing();
    const char *earlier = getenv("LD_PRELOAD");
    if (with_probes)
        sink_printf(&value, "%s:", probes);
    /* The runtime too, or a program's own run path could choose an older one for the probes. */
    sink_printf(&value, "%.*slibtdftrace.so.1%s%s", (int)(strlen(probes) - strlen(PROBES_PATH)),
                probes, earlier ? ":" : "", earlier ? earlier : "");
    setenv("LD_PRELOAD", sink_string(&value), 1);
    sink_rewind(&value, 0);
    sink_unsigned(&value, chosen_probes & PROBE_ALL);
    if (with_probes)
        setenv("TDFTRACE_PROBES", sink_string(&value), 1);
    sink_free(&value);
    let_asan_start();
    return STATUS_DONE;
}

enum status preload_runtime(void)
{
    return chosen_probes & PROBE_ALL ? STATUS_DONE : preload(false);
}

enum status arrange_probes(const char *list)
{
    if (parse_list(list, &chosen_probes) != STATUS_DONE)
        return STATUS_USAGE;
    enum status status = chosen_probes & WANTS_AGENT ? offer_agent() : STATUS_DONE;
    return status == STATUS_DONE && chosen_probes & PROBE_ALL ? preload(true) : status;
}

bool probes_only_jvms(void)
{
    return chosen_probes == WANTS_AGENT;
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

static bool is_static(Elf *elf)
{
    size_t count = 0;
    if (elf_getphdrnum(elf, &count) != 0 || count == 0)
        return false;
    for (size_t i = 0; i < count; i++) {
        GElf_Phdr header;
        if (gelf_getphdr(elf, (int)i, &header) && header.p_type == PT_INTERP)
            return false;
    }
    return !has_soname(elf);
}

static bool exports_malloc(Elf *elf)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_DYNSYM)
            continue;
        GElf_Sym symbol;
        for (int i = 0; gelf_getsym(elf_getdata(section, NULL), i, &symbol); i++) {
            const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
            if (symbol.st_shndx != SHN_UNDEF && slice_is(slice_of(name), "malloc"))
                return true;
        }
    }
    return false;
}

static bool elf_file_is(const char *path, bool (*test)(Elf *elf))
{
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ, NULL);
    bool result = test(elf);
    elf_end(elf);
    close(fd);
    return result;
}

/* The file that the kernel loads for `path`: a script's interpreter, or else the same. */
static void find_loaded_file(const char *path, char loaded[PATH_MAX])
{
    const int kernels_depth = 5;
    slice_copy(loaded, PATH_MAX, slice_of(path));
    for (int depth = 0; depth < kernels_depth; depth++) {
        char start[256];
        ssize_t size = read_small_file(loaded, start, sizeof start);
        struct slice text = {start, size > 0 ? (size_t)size : 0};
        if (!slice_take_prefix(&text, "#!"))
            return;
        slice_copy(loaded, PATH_MAX, slice_trim(slice_take_until(&text, '\n')));
        loaded[strcspn(loaded, " \t")] = '\0';
    }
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
    if (!elf_file_is(loaded, is_static))
        return NULL;
    return strcmp(loaded, path) == 0
               ? "is statically linked, so no library can be preloaded into it"
               : "has a statically linked interpreter, so no library can be preloaded into it";
}

void warn_of_own_allocator(const char *program, const char *path)
{
    char loaded[PATH_MAX];
    find_loaded_file(path, loaded);
    if (chosen_probes & PROBE_MEM && elf_file_is(loaded, exports_malloc))
        say("%s has an allocator linked into it, which the mem probe cannot get in front of",
            program);
}
