#include "probes/unwind.h"

#include "loader/loaded_object.h"
#include "probes/interpose.h"
#include "ut_probe_cpu.h"

#define UNW_LOCAL_ONLY
#include <libunwind.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#define QUOTED(name) #name
#define SYMBOL_OF(name) QUOTED(name)

enum {
    FRAME_LIMIT = 128,
    PAGE = 4096
};

static struct {
    __typeof__(&unw_init_local2) init;
    __typeof__(&unw_step) step;
    __typeof__(&unw_get_reg) get_register;
} unwinder;

static int unwinding_threads;
static bool is_stuck; /* a fork caught another thread inside libunwind, perhaps with a lock */
THREAD_LOCAL const void *frame_being_left;
THREAD_LOCAL uintptr_t readable_pages[2];

/*
 * libunwind searches all objects, under the loader's lock. We give it just the one that it
 * needs.
 */
EXPORTED int dl_iterate_phdr(int (*visit)(struct dl_phdr_info *, size_t, void *), void *context)
{
    struct loaded_object object;
    if (frame_being_left && !find_loaded_object((uintptr_t)frame_being_left, &object))
        return 0;
    if (frame_being_left) {
        struct dl_phdr_info info = {.dlpi_addr = object.map->l_addr,
                                    .dlpi_name = object.map->l_name,
                                    .dlpi_phdr = object.headers,
                                    .dlpi_phnum = (ElfW(Half))object.header_count};
        return visit(&info, sizeof info, context);
    }
    probe_is_on(PROBE_CPU);
    return real.dl_iterate_phdr(visit, context);
}

/* The kernel reads the set before it looks at the invalid first argument. */
static bool is_readable(uintptr_t address)
{
    uintptr_t page = address / PAGE;
    if (page == 0 || address % sizeof(unw_word_t) != 0)
        return false;
    if (page == readable_pages[0] || page == readable_pages[1])
        return true;
    if (syscall(SYS_rt_sigprocmask, -1, address, NULL, sizeof(unw_word_t)) == 0 || errno != EINVAL)
        return false;
    readable_pages[1] = readable_pages[0];
    readable_pages[0] = page;
    return true;
}

/* libunwind's own check writes to a pipe, whose descriptors the program may have reused. */
static int read_word(unw_addr_space_t space, unw_word_t address, unw_word_t *value, int writes,
                     void *context)
{
    (void)space;
    (void)context;
    if (writes || !is_readable(address / sizeof *value * sizeof *value) ||
        !is_readable((address + sizeof *value - 1) / sizeof *value * sizeof *value))
        return -UNW_EINVAL;
    memcpy(value, (const void *)address, sizeof *value);
    return 0;
}

/*
 * Not linked, because it also defines _Unwind_*, and would take over the program's C++
 * exceptions.
 */
bool unwinder_start(void)
{
    int probes = __atomic_exchange_n(&active_probes, 0, __ATOMIC_RELAXED);
    void *library = real.dlopen("libunwind.so.8", RTLD_NOW | RTLD_LOCAL);
    __atomic_store_n(&active_probes, probes, __ATOMIC_RELAXED);
    if (!library) {
        fprintf(stderr, "tdftrace: no CPU samples: %s\n", dlerror());
        return false;
    }
    __typeof__(&unw_get_accessors) get_accessors;
    *(void **)&get_accessors = dlsym(library, SYMBOL_OF(unw_get_accessors));
    *(void **)&unwinder.init = dlsym(library, SYMBOL_OF(unw_init_local2));
    *(void **)&unwinder.step = dlsym(library, SYMBOL_OF(unw_step));
    *(void **)&unwinder.get_register = dlsym(library, SYMBOL_OF(unw_get_reg));
    unw_addr_space_t *space = dlsym(library, SYMBOL_OF(unw_local_addr_space));
    struct rlimit files;
    if (!get_accessors || !unwinder.init || !unwinder.step || !unwinder.get_register || !space ||
        getrlimit(RLIMIT_NOFILE, &files) != 0)
        return false;
    /* This first call would open that pipe, and take two of the program's descriptors. */
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, files.rlim_max});
    get_accessors(*space);
    setrlimit(RLIMIT_NOFILE, &files);
    get_accessors(*space)->access_mem = read_word;
    return true;
}

void unwinder_after_fork(void)
{
    is_stuck |= unwinding_threads > 0;
}

/* The first is where the thread was, and the rest are return addresses. Returns how many. */
static int unwind(void *context, void *frames[FRAME_LIMIT])
{
    unw_cursor_t cursor;
    __atomic_fetch_add(&unwinding_threads, 1, __ATOMIC_SEQ_CST);
    readable_pages[0] = readable_pages[1] = 0;
    bool has_frame = unwinder.init(&cursor, context, UNW_INIT_SIGNAL_FRAME) == 0;
    int depth = 0;
    for (unw_word_t pc; has_frame && depth < FRAME_LIMIT &&
                        unwinder.get_register(&cursor, UNW_REG_IP, &pc) == 0 && pc != 0;
         depth++) {
        frames[depth] = (void *)pc;
        /* A return address is one past the call, which may be a function's last instruction. */
        frame_being_left = (const char *)pc - (depth > 0);
        note_code(frame_being_left);
        has_frame = unwinder.step(&cursor) > 0;
    }
    frame_being_left = NULL;
    __atomic_fetch_sub(&unwinding_threads, 1, __ATOMIC_SEQ_CST);
    return depth;
}

void record_stack(void *context)
{
    void *frames[FRAME_LIMIT];
    int depth = is_stuck ? 0 : unwind(context, frames);
    if (depth > 0)
        Trc_Cpu_sample(frames[0], depth - 1, &frames[1]);
    for (int i = 1; i < depth; i++)
        Trc_Cpu_caller((const char *)frames[i] - 1);
}
