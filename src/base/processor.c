#include "base/processor.h"

#ifdef __x86_64__

#include "base/atomic.h"

#include <cpuid.h>

enum answer {
    NOT_ASKED,
    PRESENT,
    ABSENT
};

static bool kernel_saves_wide_registers(void)
{
    const unsigned wanted = 0xe6; /* XMM, YMM, the masks and both parts of ZMM */
    unsigned eax;
    unsigned ebx;
    unsigned ecx;
    unsigned edx;
    if (!__get_cpuid(1, &eax, &ebx, &ecx, &edx) || !(ecx & bit_OSXSAVE))
        return false;
    __asm__ volatile("xgetbv" : "=a"(eax), "=d"(edx) : "c"(0));
    return (eax & wanted) == wanted;
}

static bool has_wide_instructions(void)
{
    const unsigned wanted =
        bit_AVX512F | bit_AVX512BW | bit_AVX512CD | bit_AVX512VL | bit_BMI | bit_BMI2;
    unsigned eax;
    unsigned ebx;
    unsigned ecx;
    unsigned edx;
    return __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) && (ebx & wanted) == wanted &&
           (ecx & bit_AVX512VBMI2);
}

bool has_wide_vectors(void)
{
    /* Asking takes microseconds in a virtual machine. */
    static enum answer known;
    enum answer answer = LOAD_RELAXED(known);
    if (answer == NOT_ASKED) {
        answer = kernel_saves_wide_registers() && has_wide_instructions() ? PRESENT : ABSENT;
        STORE_RELAXED(known, answer);
    }
    return answer == PRESENT;
}

#else

bool has_wide_vectors(void)
{
    return false;
}

#endif
