/* Samples and compilations, for the profile and jit reports. */
#include "defs/known/table.h"

#define OLD_COMPILATION                                                                            \
    "Compiled at %s%s: %s, into %p-%p and %p-%p, with maps of %d and %d bytes, in %d us; %s; "     \
    "profiling %d, %d, %d"

const struct known_tracepoint known_compiler[] = {
    {"j9jit", 1, TYPE_EVENT, 1, "code_cache_full", "No room is left for compiled code"},
    {"j9jit", 2, TYPE_EVENT, 1, "compilation_begins", "A compilation at %s begins: %s"},
    {"j9jit", 3, TYPE_EVENT, 1, "compiled_oldest", OLD_COMPILATION},
    {"j9jit", 4, TYPE_EVENT, 1, "no_scratch_memory", "A compilation ran out of working memory"},
    {"j9jit", 5, TYPE_EVENT, 1, "compilation_failed", "Could not compile %s: code %d"},
    {"j9jit", 11, TYPE_EVENT, 1, "crash_survived", "The compiler crashed on %s, and carried on"},
    {"j9jit", 12, TYPE_EVENT, 1, "crash_fatal", "The compiler crashed on %s, which ends the JVM"},
    {"j9jit", 15, TYPE_EVENT, 5, "sample_old", "A sample in method %p (%p, %p)"},
    {"j9jit", 16, TYPE_EVENT, 5, "sample_caller_old", "Called by %p (%p, %p)"},
    {"j9jit", 18, TYPE_EVENT, 1, "compiled_old", OLD_COMPILATION "; method %p, loader %p"},
    {"j9jit", 20, TYPE_EVENT, 1, "code_outdated",
     "The code at %p is dropped, since a new class broke what it assumed"},
    {"j9jit", 22, TYPE_EVENT, 1, "aot_unusable",
     "The shared cache's AOT code does not suit this JVM, so none is loaded"},
    {"j9jit", 23, TYPE_EVENT, 1, "many_failures", "%d compilations have failed in a row"},
    {"j9jit", 28, TYPE_EVENT, 1, "data_cache_full", "No room is left for the compiler's data"},
    {"j9jit", 39, TYPE_EVENT, 5, "sample", "A sample in method %p"},
    {"j9jit", 40, TYPE_EVENT, 5, "sample_callers", "Called by %p, which was called by %p"},
    {"j9jit", 41, TYPE_EVENT, 5, "sample_caller", "Called by %p"},
    {"j9jit", 44, TYPE_EVENT, 1, "compiled",
     "Compiled at %s%s: %s, into %p-%p and %p-%p, in %d us; method %p, loader %p, reason %c, "
     "%d queued, %d bytes of bytecode, %d KB of memory; %s"},
    {"j9jit", 45, TYPE_EVENT, 1, "aot_loaded",
     "Loaded the AOT code of %s, into %p-%p and %p-%p, in %d us; method %p, loader %p, "
     "%d queued, %d bytes of bytecode, %d KB of memory"},
    {"j9jit", 93, TYPE_EVENT, 1, "code_unloaded",
     "The code at %p is dropped, since a class inlined in it was unloaded"},
    {0},
};
