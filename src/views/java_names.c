#include "views/java_names.h"

#define GAP "..."
#define SIGNATURE_GAP "(...)"

void put_short_method(struct sink *out, struct slice text, size_t limit)
{
    struct slice name = slice_trim_left(text);
    struct slice indent = slice_between(text.data, name.data);
    struct slice signature = name;
    struct slice head = slice_take_until(&signature, '(');
    bool is_method = !memchr(name.data, ' ', name.size) && memchr(head.data, '.', head.size) &&
                     memchr(signature.data, ')', signature.size);
    if (text.size <= limit || !is_method) {
        sink_put(out, text);
        return;
    }
    const char *ending = slice_starts_with(signature, ")") ? "()" : SIGNATURE_GAP;
    const char *start = "";
    while (indent.size + strlen(start) + head.size + strlen(ending) > limit &&
           memchr(head.data, '/', head.size)) {
        slice_take_until(&head, '/');
        start = GAP "/";
    }
    sink_put(out, indent);
    sink_text(out, start);
    sink_put(out, head);
    sink_text(out, ending);
}
