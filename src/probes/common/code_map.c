/* An event for each object, when its code is first seen. */
#include "loader/loaded_object.h"
#include "probes/common/interpose.h"
#include "probes/common/runtime_libraries.h"
#include "runtime/api/for_probes.h"
#include "unwind/short_rules.h"
#include "ut_probe_map.h"

#include <limits.h>
#include <sys/auxv.h>

enum {
    REMEMBERED = 1024
};

static uintptr_t described[REMEMBERED];
static char program_path[PATH_MAX];

PER_THREAD struct noted_code noted_code;
unsigned code_generation = 1;

void forget_code(void)
{
    for (size_t i = 0; i < REMEMBERED; i++)
        __atomic_store_n(&described[i], 0, __ATOMIC_RELAXED);
    tdft_forget_code();
    distrust_short_rules();
    __atomic_fetch_add(&code_generation, 1, __ATOMIC_RELEASE);
}

static const char *path_of_program(void)
{
    /* With no loader of its own, the process is the loader, which was given the program's name. */
    if (getauxval(AT_BASE) == 0)
        return (const char *)getauxval(AT_EXECFN);
    if (!program_path[0])
        (void)!readlink("/proc/self/exe", program_path, sizeof program_path - 1);
    return program_path;
}

static void record_object(const struct loaded_object *object)
{
    int error = errno;
    char build_id[BUILD_ID_TEXT_SIZE];
    spell_build_id(build_id_of(object), build_id);
    const char *path = *object->name ? object->name : path_of_program();
    errno = error;
    Trc_Map_object(object->start, object->end, object->map->l_addr, build_id, path);
}

void note_other_code(const void *address)
{
    unsigned now = __atomic_load_n(&code_generation, __ATOMIC_ACQUIRE);
    struct loaded_object object;
    if (!find_loaded_object((uintptr_t)address, &object))
        return;
    uintptr_t start = object.start;
    uintptr_t size = object.end - start;
    uintptr_t *slot = &described[(start >> 12) * 0x9e3779b97f4a7c15 >> 54];
    if (__atomic_load_n(slot, __ATOMIC_ACQUIRE) != start) {
        notice_runtime_library(&object);
        record_object(&object);
        /* Within the recorder's own calls a thread has no lane, and nothing is recorded. */
        if (!tdft_current_lane)
            size = 0;
        else /* Pairs with the acquire above: whoever sees this records later than we did. */
            __atomic_store_n(slot, start, __ATOMIC_RELEASE);
    }
    noted_code.range.size = 0;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    noted_code.range.start = start;
    noted_code.generation = now;
    noted_code.is_runtime_library = in_runtime_library(address);
    noted_code.range.size = size;
}

__attribute__((constructor)) static void forget_code_in_children(void)
{
    tdft_private_call_in_children(forget_code);
}
