#ifndef TDFT_BASE_THREAD_END_H
#define TDFT_BASE_THREAD_END_H

/* For a key's destructor. After an asynchronous cancellation, musl calls it on a misaligned stack.
 */
#ifdef __x86_64__
#define AT_THREAD_END __attribute__((force_align_arg_pointer))
#else
#define AT_THREAD_END
#endif

#endif
