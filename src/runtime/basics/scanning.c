#include "runtime/basics/scanning.h"

#include <tdftrace/short_text.h>

#if defined(__x86_64__) && __has_include(<sys/platform/x86.h>)
#include <cpuid.h>
#include <sys/platform/x86.h>
#endif

uint32_t tdft_last_scan_offset;

static bool cpu_can_scan(void)
{
#if defined(CPU_FEATURE_ACTIVE)
    /* libc has asked the CPU already, which is slow in a virtual machine. */
    const unsigned needed = bit_AVX512BW | bit_AVX512VL | bit_BMI | bit_BMI2;
    /* CPU_FEATURE_ACTIVE itself shifts into the sign bit, which UBSan stops at. */
    const struct cpuid_feature *leaf = __x86_get_cpuid_feature_leaf(CPUID_INDEX_7);
    return (leaf->active_array[cpuid_register_index_ebx] & needed) == needed;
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
