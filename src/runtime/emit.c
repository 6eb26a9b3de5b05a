/* The general path: every event that the generated writers do not record themselves. */
#include "runtime/encode.h"
#include "runtime/lanes.h"
#include "runtime/print.h"
#include "runtime/recorder.h"

#include <errno.h>
#include <stdlib.h>

static bool enter(struct tdft_module *module)
{
    if (this_thread.inside || !recorder_ready())
        return false;
    /* Pairs with the release in modules_add. */
    if (!LOAD_ACQUIRE(module->registration))
        tdft_module_load(module);
    return LOAD_ACQUIRE(module->registration) != NULL;
}

static void record_hit(const struct hit *hit, bool with_arguments, uint32_t text_limit)
{
    struct encoded_arguments encoded;
    arguments_measure(&encoded, with_arguments ? hit->signature : "", hit->arguments, text_limit);
    struct tdft_record record;
    if (!record_open(&record, hit->module->first_id + hit->id,
                     TDFT_RECORD_HEADER_SIZE + encoded.size))
        return;
    arguments_write(&encoded, &record);
    tdft_record_end(&record);
}

void tdft_emit(struct tdft_module *module, unsigned id, const char *signature,
               const union tdft_argument *arguments)
{
    int error = errno;
    struct hit hit = {module, id, signature, arguments};
    unsigned destinations = enter(module) ? TDFT_ACTIVE(*module, id) : 0;
    if (destinations & (TDFT_TO_MINIMAL | TDFT_TO_MAXIMAL))
        record_hit(&hit, destinations & TDFT_TO_MAXIMAL, module->text_limit);
    errno = error;
}

void tdft_assertion_failed(struct tdft_module *module, unsigned id, const char *file, int line,
                           const char *condition)
{
    const union tdft_argument arguments[] = {
        {.text = file}, {.integer = (uint64_t)line}, {.text = condition}};
    struct hit hit = {module, id, "sis", arguments};
    bool is_recording = enter(module);
    if (is_recording) {
        record_hit(&hit, true, DEFAULT_TEXT_LIMIT);
        STORE_RELAXED(recorder_header()->segment.ending, ENDING_ASSERTION);
    }
    print_failed_assertion(&hit);
    abort();
}
