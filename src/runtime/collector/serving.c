#include "runtime/collector/serving.h"

#include "base/pages.h"
#include "layout/completion.h"
#include "runtime/basics/futex.h"
#include "runtime/collector/descriptors.h"
#include "runtime/collector/ward.h"
#include "runtime/ring/recorder.h"

#include <errno.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

enum {
    WARD_LIMIT = 65536,
    OTHER_DESCRIPTORS = 16,
    /* Most children trace or call exec at once, so the first look at a new ring comes soon. */
    SHORTEST_PAUSE_NS = 2 * NS_PER_MS,
    LONGEST_PAUSE_NS = 100 * NS_PER_MS,
    /* A new child holds its parent's ring until it has handed over its own. */
    HANDOVER_PATIENCE_NS = NS_PER_SECOND,
};

struct service {
    const struct collector_plan *plan;
    int listener; /* -1 once it takes no more calls */
    int signals;
    struct ward *wards;
    size_t count;
    size_t limit;
    int64_t pause_ns;
    int64_t due_ns;
    int64_t asked_ns; /* 0 unless the starter is waiting */
    bool is_dismissed;
};

static void take_calls(struct service *service)
{
    /* Bounded, so that a stranger who keeps calling cannot keep us from the wards. */
    for (int taken = 0; taken <= SOMAXCONN && service->count < service->limit; taken++) {
        int connection = accept4(service->listener, NULL, NULL, SOCK_CLOEXEC);
        if (connection < 0)
            return;
        int64_t now = clock_ns(CLOCK_MONOTONIC);
        struct ward *ward = &service->wards[service->count];
        *ward = (struct ward){.fd = connection, .peer = local_peer(connection), .called_ns = now};
        ward_tend(ward, service->plan);
        service->count += ward->stage != WARD_GONE;
        service->pause_ns = SHORTEST_PAUSE_NS;
        if (service->due_ns > now + SHORTEST_PAUSE_NS)
            service->due_ns = now + SHORTEST_PAUSE_NS;
    }
}

static void reap_scribes(struct service *service)
{
    int status;
    for (pid_t scribe; (scribe = waitpid(-1, &status, WNOHANG)) > 0;) {
        for (size_t i = 0; i < service->count; i++) {
            struct ward *ward = &service->wards[i];
            if (ward->stage == WARD_SCRIBED && ward->scribe == scribe)
                ward_note_scribe_end(ward, service->plan, status);
        }
    }
}

static void tend_wards(struct service *service)
{
    size_t kept = 0;
    for (size_t i = 0; i < service->count; i++) {
        struct ward *ward = &service->wards[i];
        if (ward->stage == WARD_STARTER && service->is_dismissed)
            ward_drop(ward);
        ward_tend(ward, service->plan);
        if (ward->stage != WARD_GONE)
            service->wards[kept++] = *ward;
    }
    service->count = kept;
    service->due_ns = clock_ns(CLOCK_MONOTONIC) + service->pause_ns;
    service->pause_ns =
        service->pause_ns < LONGEST_PAUSE_NS / 2 ? 2 * service->pause_ns : LONGEST_PAUSE_NS;
}

/* Hurries the streams of the processes that have ended. True if all are complete. */
static bool settle(const struct service *service)
{
    bool is_patient = clock_ns(CLOCK_MONOTONIC) - service->asked_ns < HANDOVER_PATIENCE_NS;
    bool is_settled = true;
    for (size_t i = 0; i < service->count; i++) {
        const struct ward *ward = &service->wards[i];
        if (!ward_has_ring(ward) || ward->stage == WARD_STARTER)
            continue;
        if (!file_is_in_use(ward->fd) ||
            (is_patient && kill(ward->peer.pid, 0) != 0 && errno == ESRCH)) {
            ward_wake_scribe(ward);
            is_settled = false;
        }
    }
    return is_settled;
}

/* A process that has called exec can be two wards. */
static uint32_t count_running(const struct service *service)
{
    uint32_t count = 0;
    for (size_t i = 0; i < service->count; i++) {
        size_t first = 0;
        while (service->wards[first].peer.pid != service->wards[i].peer.pid)
            first++;
        count += first == i && service->wards[i].stage != WARD_CALLING;
    }
    return count;
}

/*
 * It outstays a starter that has called exec, which would otherwise get a SIGCHLD from a child that
 * it never made.
 */
static bool may_leave(struct service *service)
{
    if (service->count > 0 || (!service->is_dismissed && getppid() == service->plan->starter))
        return false;
    /* Later callers are refused, and so know that they must write their own streams. */
    shutdown(service->listener, SHUT_RD);
    take_calls(service);
    close(service->listener);
    service->listener = -1;
    return service->count == 0;
}

static void answer(struct service *service, uint32_t asked, bool is_leaving)
{
    struct collector_desk *desk = service->plan->desk;
    STORE_RELAXED(desk->running_count, count_running(service));
    STORE_RELAXED(desk->is_leaving, is_leaving);
    /* Pairs with the acquire in collector_settle. */
    STORE_RELEASE(desk->answered, asked);
    shared_futex_wake(&desk->answered);
    service->asked_ns = 0;
}

static void await_work(struct service *service)
{
    int64_t left_ns =
        service->asked_ns ? SHORTEST_PAUSE_NS : service->due_ns - clock_ns(CLOCK_MONOTONIC);
    struct pollfd ready[] = {{service->signals, POLLIN, 0},
                             {service->count < service->limit ? service->listener : -1, POLLIN, 0}};
    poll(ready, COUNT_OF(ready), left_ns > 0 ? (int)(left_ns / NS_PER_MS) + 1 : 0);
    struct signalfd_siginfo info;
    /* It is from the starter, or for its death, and not for a scribe's. */
    if (read(service->signals, &info, sizeof info) > 0 && info.ssi_code == SI_USER)
        service->due_ns = 0;
}

static void serve_wards(struct service *service)
{
    const struct collector_desk *desk = service->plan->desk;
    for (bool is_leaving = false; !is_leaving;) {
        await_work(service);
        int64_t now = clock_ns(CLOCK_MONOTONIC);
        /* Pairs with the increment in collector_settle. */
        uint32_t asked = LOAD_ACQUIRE(desk->asked);
        if (asked != desk->answered && !service->asked_ns) {
            service->asked_ns = now;
            service->is_dismissed = LOAD_RELAXED(desk->is_dismissed);
        }
        reap_scribes(service);
        if (service->asked_ns || now >= service->due_ns)
            tend_wards(service);
        /* After the wards, since a parent's ring is free only once its child has called. */
        take_calls(service);
        is_leaving = may_leave(service);
        if (service->asked_ns && settle(service))
            answer(service, asked, is_leaving);
    }
}

static size_t allow_most_descriptors(void)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
    size_t spare = limit.rlim_cur > OTHER_DESCRIPTORS ? limit.rlim_cur - OTHER_DESCRIPTORS : 1;
    return spare < WARD_LIMIT ? spare : WARD_LIMIT;
}

/* Nothing of the program may run here, and nothing that is meant for it may reach us. */
static void leave_the_program(const struct collector_plan *plan)
{
    this_thread.inside = 1;
    this_thread.has_own_descriptors = true;
    tdft_current_lane = NULL;
    STORE_RELAXED(recorder.lock, LOCK_TAKEN);
    prctl(PR_SET_NAME, "tdft-collector");
    setsid();
    (void)!chdir("/");
    close_all_but((const int[]){plan->ring_fd, plan->stream_fd}, 2);
    /* The mapping holds the lock that shows the starter to be alive. */
    if (recorder_header())
        munmap(recorder_header(), recorder.backing.ring.size);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    /* While it is ignored, the kernel throws the scribes' statuses away. */
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    prctl(PR_SET_PDEATHSIG, SIGCHLD);
}

void serve(const struct collector_plan *plan)
{
    leave_the_program(plan);
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    struct service service = {
        .plan = plan,
        .listener = local_listen(collector_name(&plan->address)),
        .limit = allow_most_descriptors(),
        .wards = pages_allocate(WARD_LIMIT * sizeof *service.wards),
        .pause_ns = LONGEST_PAUSE_NS,
    };
    service.signals = signalfd(-1, &awaited, SFD_NONBLOCK | SFD_CLOEXEC);
    /* If a seccomp filter kills for these calls, it is we who die, and no child of the program. */
    if (!service.wards || service.listener < 0 || !rehearse_call(&plan->address))
        _exit(1);
    if (plan->ring_fd >= 0 && plan->stream_fd >= 0)
        promise_completion(plan->stream_fd);
    if (plan->ring_fd >= 0)
        service.wards[service.count++] = (struct ward){.stage = WARD_STARTER, .fd = plan->ring_fd};
    serve_wards(&service);
    _exit(0);
}
