#include "reports/waits/java_stacks.h"

static const char *const library_packages[] = {
    "java/",        "jdk/",          "sun/",           "com/sun/",       "openj9/",
    "com/ibm/oti/", "com/ibm/misc/", "com/ibm/tools/", "com/ibm/jsse2/", NULL};
static const char *const network_packages[] = {"java/net/", "sun/nio/ch/", NULL};
static const char *const listening[] = {".accept", "Accept",     ".doSelect", ".epollWait",
                                        ".kevent", "EPoll.wait", NULL};
static const char *const sending[] = {".write",   "Write",   ".send", ".connect", "Connect0",
                                      "tConnect", ".lookup", ".sync", ".force",   NULL};

bool starts_with_any(const char *text, const char *const *prefixes)
{
    while (*prefixes && !slice_starts_with(slice_of(text), *prefixes))
        prefixes++;
    return *prefixes != NULL;
}

bool has_any(const char *text, const char *const *parts)
{
    while (*parts && !strstr(text, *parts))
        parts++;
    return *parts != NULL;
}

bool calls_any(const struct java_thread *thread, size_t count, const char *const *parts)
{
    for (size_t i = 0; i < count && i < thread->frames.count; i++) {
        if (has_any(method_at(thread, i), parts))
            return true;
    }
    return false;
}

bool is_in_library(const char *method)
{
    return starts_with_any(method, library_packages);
}

size_t find_site(const struct java_thread *thread)
{
    for (size_t i = 0; i < thread->frames.count; i++) {
        if (!is_in_library(method_at(thread, i)))
            return i;
    }
    return 0;
}

bool is_in_socket(const struct java_thread *thread)
{
    return starts_with_any(method_at(thread, 0), network_packages);
}

/* The native method that it is in, and the library's socket code that called that. */
static size_t count_io_frames(const struct java_thread *thread)
{
    size_t count = 1;
    while (count < thread->frames.count &&
           starts_with_any(method_at(thread, count), network_packages))
        count++;
    return count;
}

bool is_listening(const struct java_thread *thread)
{
    return calls_any(thread, count_io_frames(thread), listening);
}

bool is_sending(const struct java_thread *thread)
{
    return calls_any(thread, count_io_frames(thread), sending);
}
