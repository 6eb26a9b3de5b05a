// Only Quill's front end is timed. Its back end formats into nothing between batches.
#include "cases.h"

#include <quill/Backend.h>
#include <quill/Frontend.h>
#include <quill/LogMacros.h>
#include <quill/Logger.h>
#include <quill/sinks/NullSink.h>

namespace
{
quill::Logger *logger;
quill::ManualBackendWorker *backend;

void settle()
{
    backend->poll();
}

void small(int first, int count)
{
    FOR_EACH_SET(first, count, LOG_INFO(logger, "p={} n={}", a->pointer, a->number))
}

void large(int first, int count)
{
    FOR_EACH_SET(
        first, count,
        LOG_INFO(logger, "p={} size={} n={} text={}", a->pointer, a->size, a->number, a->word))
}

void five(int first, int count)
{
    FOR_EACH_SET(first, count,
                 LOG_INFO(logger, "p={} size={} n={} flags={} name={}", a->pointer, a->size,
                          a->number, a->flags, a->name))
}

void eight(int first, int count)
{
    FOR_EACH_SET(first, count,
                 LOG_INFO(logger, "p={} name={} size={} n={} flags={} detail={} owner={} rc={}",
                          a->pointer, a->name, a->size, a->number, a->flags, a->detail,
                          static_cast<const void *>(a), a->number))
}

__attribute__((constructor)) void add_cases()
{
    backend = quill::Backend::acquire_manual_backend_worker();
    quill::BackendOptions options;
    options.error_notifier = [](const std::string &) {};
    backend->init(options);
    logger = quill::Frontend::create_or_get_logger(
        "bench", quill::Frontend::create_or_get_sink<quill::NullSink>("null"));
    add_case("quill small", small, settle);
    add_case("quill large", large, settle);
    add_case("quill five", five, settle);
    add_case("quill eight", eight, settle);
}
} // namespace
