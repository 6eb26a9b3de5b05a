#include "runtime/basics/scanning.h"

#include <tdftrace/short_text.h>

#if defined(__x86_64__) && __has_include(<sys/platform/x86.h>)
#include <sys/platform/x86.h>
#endif

uint32_t tdft_last_scan_offset;

static bool cpu_can_scan(void)
{
#if defined(CPU_FEATURE_ACTIVE)
    /* libc has asked the CPU already, which is slow in a virtual machine. */
    return CPU_FEATURE_ACTIVE(AVX512BW) && CPU_FEATURE_ACTIVE(AVX512VL) &&
           CPU_FEATURE_ACTIVE(BMI1) && CPU_FEATURE_ACTIVE(BMI2);
#elif defined(__x86_64__)
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
           __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
#else
    return false;
#endif
}

void scanning_init(uint32_t text_limit)
{
    /* A short string is never cut. */
    if (text_limit >= TDFT_SHORT_TEXT_LIMIT && cpu_can_scan())
        tdft_last_scan_offset = TDFT_SMALLEST_PAGE - TDFT_SHORT_TEXT_LIMIT;
}
