// Takes two blocks from each way to allocate, and frees one. Each way has its own size, and prints
// it.
#include "../programs/older_libc.h"

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cwchar>
#include <dlfcn.h>
#include <malloc.h>
#include <new>

extern "C" {
void *__libc_malloc(size_t);
void __libc_free(void *);
#define OPTIONAL __attribute__((weak))
OPTIONAL void *mallocx(size_t, int);
OPTIONAL void *rallocx(void *, size_t, int);
OPTIONAL void dallocx(void *, int);
OPTIONAL void sdallocx(void *, size_t, int);
OPTIONAL void free_sized(void *, size_t);
OPTIONAL void *tc_malloc(size_t);
OPTIONAL void *tc_calloc(size_t, size_t);
OPTIONAL void *tc_realloc(void *, size_t);
OPTIONAL void *tc_memalign(size_t, size_t);
OPTIONAL int tc_posix_memalign(void **, size_t, size_t);
OPTIONAL void *tc_new(size_t);
OPTIONAL void tc_delete(void *);
OPTIONAL void tc_free(void *);
OPTIONAL void tc_free_sized(void *, size_t);
}

static size_t size = 640 * 64;
static void *volatile block;
static void *reserve;
static int handler_calls;

#define PAIR(allocate, release)                                                                    \
    do {                                                                                           \
        printf("size %zu\n", size += 64);                                                          \
        block = allocate;                                                                          \
        void *p = block = allocate;                                                                \
        release;                                                                                   \
    } while (0)

static void *stored(int (*allocate)(void **, size_t, size_t))
{
    void *place;
    return allocate(&place, 64, size) == 0 ? place : nullptr;
}

static void use_c(bool has_libc_heap)
{
    static char text[1 << 16];
    static wchar_t wide[1 << 14];
    memset(text, 'x', sizeof text - 1);
    wmemset(wide, L'x', (1 << 14) - 1);
    PAIR(malloc(size), free(p));
    PAIR(calloc(size / 8, 8), free(p));
    PAIR(realloc(malloc(1), size), block = realloc(p, 0));
    PAIR(reallocarray(malloc(1), size / 8, 8), free(p));
    PAIR(aligned_alloc(64, size), free(p));
    PAIR(memalign(64, size), free(p));
    PAIR(valloc(size), free(p));
    PAIR(stored(posix_memalign), free(p));
    PAIR(strdup(text + sizeof text - size), free(p));
    PAIR(strndup(text, size - 1), free(p));
    PAIR(wcsdup(wide + (sizeof wide - size) / sizeof *wide), free(p));
    if (has_libc_heap) {
        PAIR(pvalloc(size), free(p));
        PAIR(__libc_malloc(size), __libc_free(p));
    }
    if (free_sized)
        PAIR(malloc(size), free_sized(p, size));
}

#define OPERATORS(new, delete)                                                                     \
    PAIR(operator new(size), operator delete(p));                                                  \
    PAIR(operator new(size), operator delete(p, size));                                            \
    PAIR(operator new(size, std::nothrow), operator delete(p, std::nothrow));                      \
    PAIR(operator new(size, line), operator delete(p, line));                                      \
    PAIR(operator new(size, line), operator delete(p, size, line));                                \
    PAIR(operator new(size, line, std::nothrow), operator delete(p, line, std::nothrow))

static void use_cxx()
{
    const auto line = static_cast<std::align_val_t>(64);
    OPERATORS(new, delete);
    OPERATORS(new[], delete[]);
}

static void use_jemalloc()
{
    PAIR(mallocx(size, 0), dallocx(p, 0));
    PAIR(rallocx(mallocx(1, 0), size, 0), sdallocx(p, size, 0));
    auto found = reinterpret_cast<decltype(&mallocx)>(dlsym(RTLD_DEFAULT, "mallocx"));
    PAIR(found(size, 0), free(p));
}

static void use_tcmalloc()
{
    PAIR(tc_malloc(size), tc_free(p));
    PAIR(tc_calloc(size / 8, 8), tc_free_sized(p, size));
    PAIR(tc_realloc(tc_malloc(1), size), free(p));
    PAIR(tc_memalign(64, size), tc_free(p));
    PAIR(stored(tc_posix_memalign), tc_free(p));
    PAIR(tc_new(size), tc_delete(p));
}

static void give_up()
{
    handler_calls++;
    std::set_new_handler(nullptr);
    free(reserve);
}

// The reserve outlives two reallocs that fail, and the handler frees it.
static void run_out_of_memory()
{
    volatile size_t huge = SIZE_MAX / 4;
    PAIR(malloc(size), reserve = p);
    block = realloc(reserve, huge);
    int error = errno;
    block = reallocarray(reserve, huge, 8);
    std::set_new_handler(give_up);
    try {
        block = operator new[](huge);
    } catch (const std::bad_alloc &) {
        printf("bad_alloc after %d handler calls, errno %d\n", handler_calls, error);
    }
    printf("nothrow gives %p\n", operator new(huge, std::nothrow));
    PAIR(operator new(size), operator delete(p));
}

int main(int argc, char ** /* argv */)
{
    printf("has mallocx %d, tc_malloc %d\n", mallocx != nullptr,
           !!dlsym(RTLD_DEFAULT, "tc_malloc"));
    use_c(argc > 1);
    use_cxx();
    if (mallocx)
        use_jemalloc();
    if (tc_malloc)
        use_tcmalloc();
    run_out_of_memory();
}
