#include "runtime/destinations/staged.h"

unsigned char *stage_any_text(unsigned char *at, unsigned char *limit, const char *bytes,
                              int32_t precision, const struct tdft_module *module)
{
    struct tdft_text text = text_measure(bytes, precision, module->text_limit, keeps_nuls(module));
    if (sizeof text.tag + text.size >= (size_t)(limit - at))
        return limit;
    struct tdft_record cursor = {.at = at};
    tdft_put_text(&cursor, text);
    return cursor.at;
}
