/* A system call that no wrapper sees. It leaves errno alone, and returns an error negated. */
#ifndef TDFT_UNWIND_KERNEL_CALL_H
#define TDFT_UNWIND_KERNEL_CALL_H

static inline long call_kernel(long number, long first, long second, long third, long fourth)
{
#if defined(__x86_64__)
    register long r10 __asm__("r10") = fourth;
    __asm__ __volatile__("syscall"
                         : "+a"(number)
                         : "D"(first), "S"(second), "d"(third), "r"(r10)
                         : "rcx", "r11", "memory");
    return number;
#else
    register long x8 __asm__("x8") = number;
    register long x0 __asm__("x0") = first;
    register long x1 __asm__("x1") = second;
    register long x2 __asm__("x2") = third;
    register long x3 __asm__("x3") = fourth;
    __asm__ __volatile__("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3) : "memory");
    return x0;
#endif
}

#endif
