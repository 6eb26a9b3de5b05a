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

void small(int count)
{
    for (int i = 0; i < count; i++)
        LOG_INFO(logger, "p={} n={}", pointer_for(i), i);
}

void large(int count)
{
    for (int i = 0; i < count; i++) {
        const char *text = bench_text;
        LOG_INFO(logger, "p={} size={} n={} text={}", pointer_for(i), size_for(i), i, text);
    }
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
}
} // namespace
