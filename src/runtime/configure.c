#include "runtime/configure.h"

#include "options/describe.h"
#include "runtime/recorder.h"
#include "runtime/warn.h"

#include <stdlib.h>

/* Both are too large for a signal stack, and are used only under the recorder's lock. */
static struct change change;
static char listing[4 * RULES_SIZE];

static void show_notice(const char *message)
{
    warn(message, NULL);
}

static void show_requested_listings(void)
{
    if (change.wants_help)
        write_stderr(span_of(option_help));
    if (change.wants_what) {
        struct sink out = sink_over(listing, sizeof listing);
        put_what(&out, configuration_rules(&recorder.draft));
        write_stderr(sink_span(&out));
    }
}

bool configure_from_environment(void)
{
    /* secure_getenv hides the variable from set-uid programs. */
    struct span options = span_of(secure_getenv("TDFTRACE"));
    configuration_init(&recorder.draft);
    recorder.startup.text_limit = DEFAULT_TEXT_LIMIT;
    change.configuration = &recorder.draft;
    change.startup = &recorder.startup;
    change.notice = show_notice;
    if (!change_apply(&change, options)) {
        struct sink message = sink_over(listing, sizeof listing);
        put_complaint(&message, options, &change.complaint);
        warn("ignoring a bad option in TDFTRACE: ", sink_string(&message), NULL);
    }
    show_requested_listings();
    return change.suspension == SUSPENSION_SET;
}
