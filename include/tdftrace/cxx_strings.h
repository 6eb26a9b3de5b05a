/*
 * Lets %s take std::string and std::string_view. A writer with strings gets an overload, which
 * is compiled only where one of those is passed. Programs do not use these names.
 */
#ifndef TDFT_CXX_STRINGS_H
#define TDFT_CXX_STRINGS_H

#include <tdftrace/checks.h>
#include <tdftrace/generated.h>

#ifdef __cplusplus
extern "C" {
#endif

/* As tdft_emit, with an entry in `sizes` for each argument: a string's exact size, or else -1. */
TDFT_API void tdft_emit_sized(struct tdft_module *module, unsigned id, const char *signature,
                              const union tdft_argument *arguments, const int32_t *sizes);

/* In place of an id, it fires a USDT probe and records nothing. */
#define TDFT_PROBE_ONLY (~0U)

TDFT_INLINE struct tdft_text tdft_measure_sized(const char *bytes, size_t size, uint32_t limit)
{
    struct tdft_text text = {bytes, size, (uint16_t)size};
    if (TDFT_UNLIKELY(size > limit)) {
        text.size = limit;
        text.tag = (uint16_t)(limit | TDFT_TEXT_CUT);
    }
    return text;
}

#ifndef __cplusplus

#define TDFT_TEXT_OF(...) (const char *)(__VA_ARGS__)
#define TDFT_OVERLOAD(name, ...)

#else
}

extern "C++" {

#define TDFT_MEMBER inline __attribute__((always_inline))

struct tdft_sized_text {
    const char *bytes;
    size_t size;
};

template <class T, class = tdft_if_string_object<T>>
TDFT_MEMBER tdft_sized_text tdft_text_of(const T &object)
{
    return {object.data(), object.size()};
}

template <class T, class = typename std::enable_if<std::is_scalar<T>::value>::type>
TDFT_MEMBER const char *tdft_text_of(T pointer)
{
    return (const char *)(uintptr_t)pointer;
}

TDFT_MEMBER const char *tdft_text_of(const char *text)
{
    return text;
}

/* The comma keeps GCC from warning that NULL is taken for an integer. */
#define TDFT_TEXT_OF(...) tdft_text_of(((void)0, (__VA_ARGS__)))

/* What a USDT probe gets. */
template <class T> TDFT_MEMBER T tdft_plain(T value)
{
    return value;
}

TDFT_MEMBER const char *tdft_plain(tdft_sized_text text)
{
    return text.bytes ? text.bytes : "";
}

/* One event's arguments, taken in order. Only a string's precision is an int32_t. */
template <size_t count> struct tdft_gathering {
    tdft_argument arguments[count];
    int32_t sizes[count];
    size_t next = 0;
    int32_t precision = -1;

    TDFT_MEMBER tdft_argument &slot(int32_t size = -1)
    {
        precision = -1;
        sizes[next] = size;
        return arguments[next++];
    }
    template <class T> TDFT_MEMBER void take(T integer)
    {
        slot().integer = integer;
    }
    TDFT_MEMBER void take(int32_t bound)
    {
        slot().integer = (uint64_t)bound;
        precision = bound;
    }
    TDFT_MEMBER void take(double real)
    {
        slot().real = real;
    }
    TDFT_MEMBER void take(const void *stack)
    {
        slot().text = (const char *)stack;
    }
    TDFT_MEMBER void take(const char *text)
    {
        slot().text = text;
    }
    TDFT_MEMBER void take(tdft_sized_text text)
    {
        size_t most = precision < 0 ? 0x7fffffff : (size_t)precision;
        slot((int32_t)(text.size < most ? text.size : most)).text = tdft_plain(text);
    }
};

/* The inline path's two passes over the arguments: one to measure them, and one to store them. */
template <size_t count> struct tdft_passes {
    tdft_text texts[count];
    tdft_record record;
    uint32_t limit;
    int32_t precision = -1;
    size_t size = 0;
    size_t measured = 0;
    size_t stored = 0;

    template <class T> TDFT_MEMBER void measure(T number)
    {
        size += sizeof number;
    }
    TDFT_MEMBER void measure(int32_t bound)
    {
        precision = bound;
    }
    TDFT_MEMBER void measure(tdft_text text)
    {
        texts[measured++] = text;
        size += sizeof text.tag + text.size;
        precision = -1;
    }
    TDFT_MEMBER void measure(const char *text)
    {
        measure(tdft_measure(text, precision, limit));
    }
    TDFT_MEMBER void measure(tdft_sized_text text)
    {
        bool is_bounded = precision >= 0 && (size_t)precision < text.size;
        measure(tdft_measure_sized(text.bytes, is_bounded ? (size_t)precision : text.size, limit));
    }

    template <class T> TDFT_MEMBER void store(T number)
    {
        tdft_put(&record, &number, sizeof number);
    }
    TDFT_MEMBER void store(int32_t /* bound */)
    {
    }
    TDFT_MEMBER void store(const char * /* text */)
    {
        tdft_put_text(&record, texts[stored++]);
    }
    TDFT_MEMBER void store(tdft_sized_text text)
    {
        store(text.bytes);
    }
};

/* Only braces promise the order in which a pack is evaluated. */
struct tdft_in_order {
    template <class... T> TDFT_MEMBER explicit tdft_in_order(T... /* done */)
    {
    }
};

template <class... T>
TDFT_MEMBER void tdft_emit_strings(tdft_module *module, unsigned id, const char *signature,
                                   T... values)
{
    tdft_gathering<sizeof...(T)> gathering;
    (void)tdft_in_order{(gathering.take(values), 0)...};
    tdft_emit_sized(module, id, signature, gathering.arguments, gathering.sizes);
}

/* For signatures with no code addresses. */
template <class... T>
TDFT_MEMBER void tdft_write_strings(tdft_module *module, unsigned id, const char *signature,
                                    T... values)
{
    tdft_passes<sizeof...(T)> passes;
    passes.limit = module->text_limit;
    (void)tdft_in_order{(passes.measure(values), 0)...};
    if (TDFT_UNLIKELY(!tdft_record_begin(&passes.record, module, id, passes.size))) {
        tdft_emit_strings(module, id, signature, values...);
        return;
    }
    (void)tdft_in_order{(passes.store(values), 0)...};
    tdft_record_end(&passes.record);
}
}

/* The function that it overloads wins wherever that can take the arguments. */
#define TDFT_OVERLOAD(name, ...)                                                                   \
    extern "C++" {                                                                                 \
    template <class... tdft_types>                                                                 \
    TDFT_LOCAL __attribute__((noinline)) void name(unsigned tdft_id, tdft_types... tdft_values)    \
    {                                                                                              \
        __VA_ARGS__;                                                                               \
    }                                                                                              \
    }

#endif

#endif
