#include "cli/libraries.h"

#include "layout/folder.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

/* A link that only a build tree has. An install's layout is in WAY_TO_LIBRARIES. */
#define WAY_IN_BUILD_TREE ".tdftrace-libraries"
/*
 * Only the portable tarball has this. glibc's loader expands the token, to x86_64, haswell or
 * xeon_phi, and musl's does not. So each process of a tree finds the libraries for its own kind.
 */
#define CHOICE_BY_LOADER "/tdftrace/by-loader/$PLATFORM"

static bool has_file(const char *folder, const char *name)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return access(path, F_OK) == 0;
}

/* With a slash at its end. A chroot may have no /proc. */
static void find_own_folder(char folder[PATH_MAX])
{
    ssize_t size = readlink("/proc/self/exe", folder, PATH_MAX - 1);
    if (size > 0)
        folder[size] = '\0';
    else if (!realpath((const char *)getauxval(AT_EXECFN), folder))
        folder[0] = '\0';
    *basename(folder) = '\0';
}

static void find_library_folder(char folder[PATH_MAX])
{
    char own[PATH_MAX];
    find_own_folder(own);
    char way[2 * PATH_MAX];
    snprintf(way, sizeof way, "%s%s", own,
             has_file(own, WAY_IN_BUILD_TREE) ? WAY_IN_BUILD_TREE : WAY_TO_LIBRARIES);
    if (!realpath(way, folder))
        slice_copy(folder, PATH_MAX, slice_of(way));
}

/* The link stays, since the program's children may outlive us. Other runs may be using it. */
static bool make_link(const char *parent, const char *name, const char *target)
{
    int folder = open_private_folder(parent, true);
    if (folder < 0)
        return false;
    char temporary[NAME_MAX];
    snprintf(temporary, sizeof temporary, "%s.%d", name, getpid());
    bool is_made =
        symlinkat(target, folder, temporary) == 0 && renameat(folder, temporary, folder, name) == 0;
    unlinkat(folder, temporary, 0);
    close(folder);
    return is_made;
}

/* Replaces `folder` by a link to it that lies beside the recorder files. */
static bool respell(char folder[PATH_MAX], const char *special)
{
    struct stat status;
    if (stat(folder, &status) != 0)
        return false;
    char name[64];
    snprintf(name, sizeof name, "libraries-%jx-%jx", (uintmax_t)status.st_dev,
             (uintmax_t)status.st_ino);
    char buffer[PATH_BUFFER_SIZE];
    struct sink path = sink_over(buffer, sizeof buffer);
    for (unsigned choice = 0; default_folder(choice, &path); choice++) {
        const char *parent = sink_string(&path);
        if (parent[0] != '/' || strpbrk(parent, special) || !make_link(parent, name, folder))
            continue;
        sink_printf(&path, "/%s", name);
        return slice_copy(folder, PATH_MAX, slice_of(sink_string(&path)));
    }
    return false;
}

enum status spell_library_folder(const char *library, const char *special, char folder[PATH_MAX])
{
    find_library_folder(folder);
    if (!has_file(folder, library))
        return fail("cannot find %s/%s", folder, library);
    if (!has_file(folder, RUNTIME_PATH))
        return fail("cannot find %s/" RUNTIME_PATH "; copy the tree with its symbolic links",
                    folder);
    if (strpbrk(folder, special) && !respell(folder, special))
        return fail(
            "a program cannot be told to load from %s, for a blank or a sign in that path; "
            "move tdftrace, or set TDFTRACE_DIR to a plain folder that can hold a link to it",
            folder);
    size_t size = strlen(folder);
    if (has_file(folder, CHOICE_BY_LOADER))
        slice_copy(folder + size, PATH_MAX - size, slice_of(CHOICE_BY_LOADER));
    return STATUS_DONE;
}

bool has_libraries_for(enum c_library wanted)
{
    char folder[PATH_MAX];
    find_library_folder(folder);
    if (has_file(folder, CHOICE_BY_LOADER))
        return true;
    char runtime[PATH_MAX + sizeof RUNTIME_PATH];
    snprintf(runtime, sizeof runtime, "%s/" RUNTIME_PATH, folder);
    enum c_library ours = c_library_of(runtime);
    return ours == wanted || ours == C_LIBRARY_UNKNOWN;
}
