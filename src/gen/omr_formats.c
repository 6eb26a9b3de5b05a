/* Templates as OMR's engine and formatter need them. */
#include "gen/omr.h"

#include "template/template.h"

static const char *omr_objection(const struct piece *piece)
{
    static const char *const lengths[] = {"", "h", "l", "ll", "L", "z", "P"};
    if (piece->code != CODE_NONE)
        return "OMR has no code addresses or stacks; use %p";
    if (piece->storage == STORE_NOTHING)
        return NULL;
    bool is_known_length = false;
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        is_known_length |= slice_equals(piece->length, slice_of(lengths[i]));
    if (!is_known_length)
        return "OMR knows only the lengths h, l, ll, L, z and P";
    if (piece->width == AMOUNT_STAR ||
        (piece->precision == AMOUNT_STAR && piece->storage != STORE_TEXT))
        return "OMR stores a * only as the precision of a string";
    if (piece->storage == STORE_DOUBLE &&
        (strchr("aAF", piece->letter) || slice_equals(piece->length, slice_of("l"))))
        return "OMR knows only %e, %E, %f, %g and %G, without l";
    return NULL;
}

bool omr_accepts(const struct module *module, bool warnings_are_errors,
                 struct diagnostics *diagnostics)
{
    size_t errors = diagnostics->errors;
    for (size_t id = 0; id < module->definitions.count; id++) {
        struct slice format = slice_of(module->definitions.items[id].format);
        for (struct piece piece; template_next(&format, &piece);) {
            const char *objection = omr_objection(&piece);
            if (objection)
                diagnose(diagnostics, SEVERITY_ERROR, NULL, module_location(module, id),
                         "'%.*s': %s", SLICE_ARGS(piece.conversion), objection);
            else if (piece.storage == STORE_INT64 && piece.letter != 'o' &&
                     slice_equals(piece.length, slice_of("l")))
                diagnose(diagnostics, warnings_are_errors ? SEVERITY_ERROR : SEVERITY_WARNING, NULL,
                         module_location(module, id),
                         "'%.*s': OMR stores 64 bits on every platform; use ll or z",
                         SLICE_ARGS(piece.conversion));
        }
    }
    return diagnostics->errors == errors;
}

void put_omr_spec(struct sink *out, const struct tdft_definition *definition)
{
    static const uint8_t bytes[] = {
        [STORE_INT8] = 0x01,   [STORE_INT16] = 0x02, [STORE_INT32] = 0x04, [STORE_WORD] = 0x06,
        [STORE_DOUBLE] = 0x07, [STORE_INT64] = 0x08, [STORE_TEXT] = 0xff};
    const char long_double = 0x09;
    const char precision = 0x0a;
    struct slice format = slice_of(definition->format);
    for (struct piece piece; template_next(&format, &piece);) {
        if (piece.storage == STORE_TEXT && piece.precision == AMOUNT_STAR)
            sink_char(out, precision);
        if (piece.storage == STORE_DOUBLE && slice_equals(piece.length, slice_of("L")))
            sink_char(out, long_double);
        else if (piece.storage != STORE_NOTHING)
            sink_bytes(out, &bytes[piece.storage], 1);
    }
}

void put_dat_line(struct sink *out, const char *module_name, size_t id,
                  const struct tdft_definition *definition)
{
    sink_printf(out, "%s.%zu %u %u %u N %s \"%s%s\"", module_name, id, definition->type,
                definition->overhead, definition->level, definition->name,
                type_marker(definition->type), definition->format);
}

void put_pdat(struct sink *out, const struct module *module)
{
    sink_printf(out, "datfilename=%s\nexecutable=%s\n", module->dat_file, module->name);
    for (size_t id = 0; id < module->definitions.count; id++) {
        put_dat_line(out, module->name, id, &module->definitions.items[id]);
        sink_char(out, '\n');
    }
}
