#include "jvm_agent/listener.h"

#include "jvm_agent/components.h"
#include "jvm_agent/thread_names.h"
#include "runtime/omr/omr_abi.h"
#include "template/template.h"

/* What the JVM's own buffers hold for a null %s. */
#define NULL_TEXT "[Null Pointer]"

enum {
    ARGUMENT_LIMIT = TEMPLATE_ARGUMENT_LIMIT,
    STAGED_TEXT_LIMIT = 384
};

/* The arguments twice: as a record's bytes, and as the general path takes them. */
struct fetched {
    unsigned char staged[STAGED_TEXT_LIMIT + (ARGUMENT_LIMIT + 1) * sizeof(uint64_t)];
    union tdft_argument arguments[ARGUMENT_LIMIT];
    size_t count;
    size_t size; /* of what is staged; SIZE_MAX if a string was too long for that */
};

static bool is_stopped;

/* Daemon threads go on tracing while the recorder, whose destructor comes next, ends its files. */
__attribute__((destructor)) static void stop_listening(void)
{
    STORE_RELAXED(is_stopped, true);
}

static inline unsigned char *stage(unsigned char *at, union tdft_argument *argument, uint64_t bits,
                                   size_t size)
{
    argument->integer = bits;
    memcpy(at, &bits, sizeof bits);
    return at + size;
}

/* A length is exact: the bytes need not end in a NUL, and may hold one. */
static inline struct tdft_text with_length(union tdft_argument *argument, int length,
                                           const char *text)
{
    size_t size = text && length > 0 ? (size_t)length : 0;
    argument[0].integer = size;
    argument[1].text = text ? text : "";
    return (struct tdft_text){argument[1].text, size, (uint16_t)size};
}

/* The spec governs, whatever the template says. It ends at any byte that is not known. */
static inline void fetch(struct fetched *fetched, const char *spec, va_list list,
                         uint32_t text_limit)
{
    unsigned char *at = fetched->staged;
    size_t text_room = text_limit < STAGED_TEXT_LIMIT ? text_limit : STAGED_TEXT_LIMIT;
    bool is_staged = true;
    size_t i = 0;
    for (; spec[i] && i < ARGUMENT_LIMIT; i++) {
        union tdft_argument *argument = &fetched->arguments[i];
        uint8_t kind = (uint8_t)spec[i];
        struct tdft_text text;
        if (kind == SPEC_WORD) {
            at = stage(at, argument, va_arg(list, uintptr_t), sizeof(uintptr_t));
            continue;
        }
        if (kind == SPEC_INT || kind == SPEC_SHORT || kind == SPEC_CHAR) {
            at = stage(at, argument, va_arg(list, unsigned), kind);
            continue;
        }
        if (kind == SPEC_STRING) {
            const char *given = va_arg(list, const char *);
            argument->text = given ? given : NULL_TEXT;
            size_t size = tdft_strnlen(argument->text, text_room + 1);
            text = (struct tdft_text){argument->text, size, (uint16_t)size};
        } else if (kind == SPEC_PRECISION && (uint8_t)spec[i + 1] == SPEC_STRING &&
                   i + 1 < ARGUMENT_LIMIT) {
            int length = va_arg(list, int);
            text = with_length(argument, length, va_arg(list, const char *));
            i++;
        } else if (kind == SPEC_INT64 || kind == SPEC_DOUBLE) {
            if (kind == SPEC_DOUBLE)
                argument->real = va_arg(list, double);
            else
                argument->integer = va_arg(list, uint64_t);
            at = stage(at, argument, argument->integer, sizeof(uint64_t));
            continue;
        } else {
            break;
        }
        if (TDFT_UNLIKELY(text.size > text_room)) {
            is_staged = false;
            continue;
        }
        struct tdft_record cursor = {.at = at};
        tdft_put_text(&cursor, text);
        at = cursor.at;
        text_room -= text.size;
    }
    fetched->count = i;
    fetched->size = is_staged ? (size_t)(at - fetched->staged) : SIZE_MAX;
}

static void spell_signature(char *signature, const char *spec, size_t count)
{
    static const char letters[UINT8_MAX + 1] = {
        [SPEC_CHAR] = 'b',   [SPEC_SHORT] = 'h', [SPEC_INT] = 'i',       [SPEC_WORD] = 'z',
        [SPEC_DOUBLE] = 'd', [SPEC_INT64] = 'l', [SPEC_PRECISION] = 'n', [SPEC_STRING] = 's'};
    for (size_t i = 0; i < count; i++)
        signature[i] = letters[(uint8_t)spec[i]];
    signature[count] = '\0';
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

/*
 * Printing and conditions read the arguments by the template. One from another release's .dat file
 * could make them take a number for a string, so they are then shown none.
 */
__attribute__((noinline)) static void take_general_path(struct tdft_module *module, unsigned id,
                                                        const char *spec,
                                                        const struct fetched *fetched)
{
    char signature[ARGUMENT_LIMIT + 1];
    spell_signature(signature, spec, fetched->count);
    const char *format = module->definitions[id].format;
    struct tdft_module without_templates;
    if (format && !fits_template(signature, format)) {
        without_templates = *module;
        without_templates.definitions = blank_definitions();
        module = &without_templates;
    }
    tdft_emit(module, id, signature, fetched->arguments);
}

/* A failed assertion is an event like any other here. It is for the JVM to say so and to end. */
void record_jvm_event(void *env, void **local, const char *name, int flagged_id, const char *spec,
                      va_list arguments)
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

    struct fetched fetched;
    spec = spec ? spec : "";
    /* Pairs with the release in modules_add. */
    bool is_registered = LOAD_ACQUIRE(module->registration) != NULL;
    fetch(&fetched, spec, arguments, is_registered ? module->text_limit : 0);
    struct tdft_record record;
    if (is_registered && fetched.size != SIZE_MAX &&
        tdft_record_begin(&record, module, id, fetched.size)) {
        tdft_put_bytes(&record, (const char *)fetched.staged, fetched.size);
        tdft_record_end(&record);
    } else {
        take_general_path(module, id, spec, &fetched);
    }
}
