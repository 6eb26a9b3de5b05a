#include "loader/loaded_object.h"
#include "probes/common/interpose.h"
#include "probes/common/next_function.h"
#include "probes/cpu/cpu_ledger.h"
#include "probes/crash/crash.h"
#include "probes/threads/thread_life.h"
#include "signals/thread_start.h"

#include <tdftrace/generated.h>

NEXT_FUNCTION(thrd_create)

static const struct thread_watch watch = {note_thread_start, before_mask_is_inherited,
                                          after_mask_was_inherited};

static bool is_recorders_code(uintptr_t address)
{
    struct loaded_object recorder;
    return find_loaded_object((uintptr_t)tdft_note_code, &recorder) && *recorder.name &&
           address >= recorder.start && address < recorder.end;
}

EXPORTED int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                            void *(*run)(void *), void *argument)
{
    if (!threads_are_watched())
        return real.pthread_create(thread, attributes, run, argument);
    if (!is_recorders_code((uintptr_t)run))
        return create_watched_thread(&watch, real.pthread_create, thread, attributes, run,
                                     argument);
    int error = real.pthread_create(thread, attributes, run, argument);
    if (!error)
        ledger_leave_out(*thread);
    return error;
}

EXPORTED int thrd_create(thrd_t *thread, thrd_start_t run, void *argument)
{
    if (!threads_are_watched())
        return next_thrd_create()(thread, run, argument);
    return create_watched_c11_thread(&watch, next_thrd_create(), thread, run, argument);
}
