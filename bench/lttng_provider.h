/* LTTng reads this file several times over. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER bench
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "lttng_provider.h"

#ifdef LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ
#undef BENCH_LTTNG_PROVIDER_H
#endif
#ifndef BENCH_LTTNG_PROVIDER_H
#define BENCH_LTTNG_PROVIDER_H

#include <lttng/tracepoint.h>

/* clang-format off */
LTTNG_UST_TRACEPOINT_EVENT(bench, off, LTTNG_UST_TP_ARGS(const void *, p, int, n),
    LTTNG_UST_TP_FIELDS(
        lttng_ust_field_integer_hex(uintptr_t, p, (uintptr_t)p)
        lttng_ust_field_integer(int, n, n)))

LTTNG_UST_TRACEPOINT_EVENT(bench, small, LTTNG_UST_TP_ARGS(const void *, p, int, n),
    LTTNG_UST_TP_FIELDS(
        lttng_ust_field_integer_hex(uintptr_t, p, (uintptr_t)p)
        lttng_ust_field_integer(int, n, n)))

LTTNG_UST_TRACEPOINT_EVENT(bench, large,
    LTTNG_UST_TP_ARGS(const void *, p, size_t, size, int, n, const char *, text),
    LTTNG_UST_TP_FIELDS(
        lttng_ust_field_integer_hex(uintptr_t, p, (uintptr_t)p)
        lttng_ust_field_integer(size_t, size, size)
        lttng_ust_field_integer(int, n, n)
        lttng_ust_field_string(text, text)))

LTTNG_UST_TRACEPOINT_EVENT(bench, five,
    LTTNG_UST_TP_ARGS(const void *, p, size_t, size, int, n, unsigned, flags, const char *, name),
    LTTNG_UST_TP_FIELDS(
        lttng_ust_field_integer_hex(uintptr_t, p, (uintptr_t)p)
        lttng_ust_field_integer(size_t, size, size)
        lttng_ust_field_integer(int, n, n)
        lttng_ust_field_integer_hex(unsigned, flags, flags)
        lttng_ust_field_string(name, name)))
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
