#include "model/c_library.h"

#include "base/slice.h"

static bool starts_with_any(const char *path, const char *const prefixes[])
{
    for (; path && *prefixes; prefixes++) {
        if (slice_starts_with(slice_of(basename(path)), *prefixes))
            return true;
    }
    return false;
}

bool is_libc_file(const char *path)
{
    static const char *const names[] = {"libc.so",       "libc-2.",  "libpthread.so",
                                        "libpthread-2.", "librt.so", "librt-2.",
                                        "libc.musl-",    "ld-musl-", NULL};
    return starts_with_any(path, names);
}

bool is_loader_file(const char *path)
{
    static const char *const names[] = {"ld-linux", "ld64.so",  "ld-2.",
                                        "libdl.so", "libdl-2.", NULL};
    return starts_with_any(path, names);
}
