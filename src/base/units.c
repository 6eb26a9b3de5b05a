#include "base/units.h"

#include <stdio.h>
#include <stdlib.h>

void put_grouped(struct sink *out, uint64_t count)
{
    uint64_t scale = 1;
    while (count / scale >= 1000)
        scale *= 1000;
    sink_unsigned(out, count / scale);
    while (scale > 1) {
        scale /= 1000;
        sink_char(out, ',');
        sink_zero_padded(out, count / scale % 1000, 3);
    }
}

void put_duration(struct sink *out, double ns)
{
    double size = ns < 0 ? -ns : ns;
    if (size < 1e3)
        sink_printf(out, "%.0f ns", ns);
    else if (size < 1e6)
        sink_printf(out, "%.2f us", ns / 1e3);
    else if (size < 1e9)
        sink_printf(out, "%.2f ms", ns / 1e6);
    else if (size < 600e9)
        sink_printf(out, "%.2f s", ns / 1e9);
    else if (size < 7200e9)
        sink_printf(out, "%.1f min", ns / 60e9);
    else
        sink_printf(out, "%.1f h", ns / 3600e9);
}

void put_byte_size(struct sink *out, double bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    size_t unit = 0;
    for (; (bytes >= 1024 || bytes <= -1024) && unit + 1 < COUNT_OF(units); unit++)
        bytes /= 1024;
    sink_printf(out, "%.*f %s", unit ? 1 : 0, bytes, units[unit]);
}

void put_shortest_real(struct sink *out, char letter, double real)
{
    char text[32];
    /* %g drops trailing zeros, so it can start where most values end. */
    for (int digits = letter == 'g' ? 15 : 1; digits <= 17; digits++) {
        snprintf(text, sizeof text, letter == 'g' ? "%.*g" : "%.*e",
                 letter == 'g' ? digits : digits - 1, real);
        if (strtod(text, NULL) == real)
            break;
    }
    sink_text(out, text);
}
