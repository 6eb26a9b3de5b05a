/* System calls that no wrapper sees. They leave errno alone, and return an error negated. */
#ifndef TDFT_BASE_KERNEL_CALL_H
#define TDFT_BASE_KERNEL_CALL_H

#include <stddef.h>
#include <sys/syscall.h>

/* Any sixth argument is 0. */
static inline long call_kernel_with_five(long number, long first, long second, long third,
                                         long fourth, long fifth)
{
#if defined(__x86_64__)
    register long r10 __asm__("r10") = fourth;
    register long r8 __asm__("r8") = fifth;
    register long r9 __asm__("r9") = 0;
    __asm__ __volatile__("syscall"
                         : "+a"(number)
                         : "D"(first), "S"(second), "d"(third), "r"(r10), "r"(r8), "r"(r9)
                         : "rcx", "r11", "memory");
    return number;
#else
    register long x8 __asm__("x8") = number;
    register long x0 __asm__("x0") = first;
    register long x1 __asm__("x1") = second;
    register long x2 __asm__("x2") = third;
    register long x3 __asm__("x3") = fourth;
    register long x4 __asm__("x4") = fifth;
    register long x5 __asm__("x5") = 0;
    __asm__ __volatile__("svc 0"
                         : "+r"(x0)
                         : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
                         : "memory");
    return x0;
#endif
}

static inline long call_kernel(long number, long first, long second, long third, long fourth)
{
    return call_kernel_with_five(number, first, second, third, fourth, 0);
}

/* For anonymous memory. Null on failure. */
static inline void *map_unseen(size_t size, int protection, int flags)
{
    long address = call_kernel_with_five(SYS_mmap, 0, (long)size, protection, flags, -1);
    return address < 0 ? NULL : (void *)address;
}

#endif
