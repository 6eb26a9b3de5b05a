#include "jvm_agent/listener.h"

#include "jvm_agent/components.h"
#include "jvm_agent/thread_names.h"
#include "layout/format.h"
#include "runtime/omr/spec_staging.h"
#include "template/template.h"

/* What the JVM's own buffers hold for a null %s. */
#define NULL_TEXT "[Null Pointer]"

enum {
    ARGUMENT_LIMIT = TEMPLATE_ARGUMENT_LIMIT
};

static bool is_stopped;

/* Daemon threads go on tracing while the recorder, whose destructor comes next, ends its files. */
__attribute__((destructor)) static void stop_listening(void)
{
    STORE_RELAXED(is_stopped, true);
}

/* The spec governs, whatever the template says. It ends at any byte that is not known. */
static void fetch(const char *spec, va_list list, char *signature, union tdft_argument *arguments)
{
    static const char letters[UINT8_MAX + 1] = {
        [SPEC_CHAR] = 'b',   [SPEC_SHORT] = 'h', [SPEC_INT] = 'i',       [SPEC_WORD] = 'z',
        [SPEC_DOUBLE] = 'd', [SPEC_INT64] = 'l', [SPEC_PRECISION] = 'n', [SPEC_STRING] = 's'};
    size_t i = 0;
    for (; i < ARGUMENT_LIMIT && letters[(uint8_t)spec[i]]; i++) {
        char letter = signature[i] = letters[(uint8_t)spec[i]];
        if (letter == 's')
            arguments[i].text = va_arg(list, const char *);
        else if (letter == 'd')
            arguments[i].real = va_arg(list, double);
        else if (letter == 'l')
            arguments[i].integer = va_arg(list, uint64_t);
        else if (letter == 'z')
            arguments[i].integer = (uintptr_t)va_arg(list, void *);
        else
            arguments[i].integer = va_arg(list, unsigned);
        if (letter == 's' && !arguments[i].text) {
            arguments[i].text = NULL_TEXT;
            if (i > 0 && signature[i - 1] == 'n')
                arguments[i - 1].integer = 0;
        }
        if (letter == 'n' && ((uint8_t)spec[i + 1] != SPEC_STRING || i + 1 == ARGUMENT_LIMIT))
            break;
    }
    signature[i] = '\0';
}

/* Whether the template takes a string exactly where the event has one, and no more than it has. */
static bool fits_template(const char *signature, const char *format)
{
    struct slice rest = slice_of(format);
    for (struct piece piece; template_next(&rest, &piece);) {
        if (piece.error || piece.width == AMOUNT_STAR || piece.code != CODE_NONE)
            return false;
        if (piece.storage == STORE_NOTHING)
            continue;
        bool is_text = piece.storage == STORE_TEXT;
        bool has_length = is_text ? piece.precision != AMOUNT_NONE : piece.precision == AMOUNT_STAR;
        if (has_length && *signature++ != 'n')
            return false;
        if (*signature == '\0' || *signature == 'n' || (*signature++ == 's') != is_text)
            return false;
    }
    return true;
}

/* Reading a template takes far longer than recording, so a signature that fits is remembered. */
static bool is_fit_for(const struct tdft_module *module, unsigned id, const char *signature)
{
    static uint32_t fitting[RECORD_ID_COUNT];
    const char *format = module->definitions[id].format;
    if (!format)
        return true;
    uint32_t hash = 1;
    for (const char *letter = signature; *letter; letter++)
        hash = (hash ^ (uint8_t)*letter) * 0x01000193 | 1U << 31;
    uint32_t *known = &fitting[module->first_id + id];
    if (LOAD_RELAXED(*known) == hash)
        return true;
    bool fits = fits_template(signature, format);
    if (fits)
        STORE_RELAXED(*known, hash);
    return fits;
}

/*
 * Printing and conditions read the arguments by the template. One from another release's .dat file
 * could make them take a number for a string, so they are then shown none.
 */
__attribute__((noinline)) static void take_general_path(struct tdft_module *module, unsigned id,
                                                        const char *spec, va_list list)
{
    char signature[ARGUMENT_LIMIT + 1];
    union tdft_argument arguments[ARGUMENT_LIMIT];
    fetch(spec, list, signature, arguments);
    struct tdft_module without_templates;
    if (!is_fit_for(module, id, signature)) {
        without_templates = *module;
        without_templates.definitions = blank_definitions();
        module = &without_templates;
    }
    tdft_emit(module, id, signature, arguments);
}

/* A failed assertion is an event like any other here. It is for the JVM to say so and to end. */
TDFT_SCANS void record_jvm_event(void *env, void **local, const char *name, int flagged_id,
                                 const char *spec, va_list arguments)
{
    (void)local;
    if (TDFT_UNLIKELY(!name || LOAD_RELAXED(is_stopped)))
        return;
    unsigned id = (unsigned)flagged_id & LISTENER_ID_MASK;
    struct tdft_module *module = module_of_tracepoint(name, id);
    if (!module || !TDFT_ACTIVE(*module, id))
        return;
    if (TDFT_UNLIKELY(own_alias.id != (uintptr_t)env))
        become_thread(env);

    spec = spec ? spec : "";
    /* Pairs with the release in modules_add. */
    if (!TDFT_UNLIKELY(!LOAD_ACQUIRE(module->registration))) {
        unsigned char stage[STAGE_SIZE];
        size_t size;
        WITH_WORDS_OF(arguments, size = stage_arguments(stage, module, spec, words));
        struct tdft_record record;
        if (size < STAGED_LIMIT && tdft_record_begin(&record, module, id, size)) {
            put_staged(&record, (struct slice){(const char *)stage, size});
            tdft_record_end(&record);
            return;
        }
    }
    take_general_path(module, id, spec, arguments);
}
