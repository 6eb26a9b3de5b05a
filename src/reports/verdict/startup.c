/* A JVM that did not get as far as the program. */
#include "reports/verdict/families.h"
#include "reports/verdict/jvm_options.h"
#include "reports/verdict/standing.h"

enum {
    /* A failed JVM unloads its libraries, and does little else. */
    EVENTS_OF_GIVING_UP = 2000
};

static bool is_on_first_thread(const struct clue *clue)
{
    return is_there(clue) && strcmp(clue->kept.event.writer->text, "Initialization thread") == 0;
}

static bool carried_on_after(const struct inquiry *inquiry, const struct trail *trail,
                             const struct clue *failure)
{
    return trail->class_looked_up.place > failure->at.place || !is_near_end(inquiry, failure->at) ||
           !is_within(failure->at, trail->last, EVENTS_OF_GIVING_UP, INT64_MAX) ||
           strcmp(trail->writer->text, "main") == 0;
}

static struct opinion opinion_of(const struct trail *trail, const struct clue *clue, bool is_sure)
{
    return (struct opinion){CAUSE_STARTUP_FAILURE, is_sure ? CERTAINTY_SHOWN : CERTAINTY_LIKELY,
                            STANDING_LEADS, trail, clue};
}

/* Every agent is first looked for inside the executable, so only the loader's result counts. */
static struct opinion find_agent_failure(const struct inquiry *inquiry, const struct trail *trail)
{
    const struct clue *result = &trail->latest[ROLE_AGENT_RESULT];
    const struct clue *reason = &trail->latest[ROLE_AGENT_NOT_OPENED];
    for (enum role role = ROLE_AGENT_NOT_FOUND; role <= ROLE_AGENT_REFUSED; role++)
        reason = trail->latest[role].at.place > reason->at.place ? &trail->latest[role] : reason;
    if (clue_number(result, 0) != 0 && !carried_on_after(inquiry, trail, result))
        return opinion_of(trail, is_there(reason) ? reason : result, is_on_first_thread(result));
    if (is_on_first_thread(reason) && reason->at.place > result->at.place &&
        !carried_on_after(inquiry, trail, reason))
        return opinion_of(trail, reason, false);
    return (struct opinion){0};
}

/* Sharing that is on by default, or `nonfatal`, lets the JVM go on without its cache. */
static struct opinion find_cache_failure(const struct inquiry *inquiry, const struct trail *trail)
{
    const struct clue *failure = &trail->latest[ROLE_CACHE_FAILED];
    const struct clue *no_obstacle = &trail->latest[ROLE_CACHE_NO_OBSTACLE];
    const uint32_t on_by_default = 2271;
    if (!is_there(failure) || carried_on_after(inquiry, trail, failure) ||
        no_obstacle->at.place > failure->at.place ||
        (is_there(no_obstacle) && no_obstacle->kept.event.tracepoint->id == on_by_default) ||
        has_option_with(inquiry->incident, "-Xshareclasses", "nonfatal"))
        return (struct opinion){0};
    return opinion_of(trail, failure, has_option_with(inquiry->incident, "-Xshareclasses", ""));
}

static struct opinion find_early_exit(const struct trail *trail)
{
    const struct clue *exit = &trail->latest[ROLE_EXIT];
    const struct clue *winding_up = &trail->latest[ROLE_WINDING_UP];
    bool has_failed = clue_number(exit, 0) != 0;
    if (has_failed && is_there(&trail->missing_main_class))
        return opinion_of(trail, &trail->missing_main_class, true);
    /* A buffer keeps the name that it began with, so with few events on, main has this one too. */
    if (has_failed && is_on_first_thread(exit))
        return opinion_of(trail, exit, trail->class_looked_up.place != 0);
    if (!is_there(exit) && is_on_first_thread(winding_up))
        return opinion_of(trail, winding_up, false);
    return (struct opinion){0};
}

struct opinion find_startup_failure(const struct inquiry *inquiry, const struct trail *trail)
{
    struct opinion opinion = find_agent_failure(inquiry, trail);
    opinion = opinion.cause ? opinion : find_cache_failure(inquiry, trail);
    return opinion.cause || trail->has_main_class ? opinion : find_early_exit(trail);
}

static void describe_agent(const struct inquiry *inquiry, const struct clue *latest,
                           const struct clue *clue)
{
    struct slice name = clue_text(clue, clue == &latest[ROLE_AGENT_NOT_FOUND] ? 1 : 0);
    if (clue == &latest[ROLE_AGENT_RESULT] || !clue_has_arguments(clue)) {
        set_headline(inquiry, "an agent failed to load");
        tell(inquiry, "The JVM did not start, because an agent failed to load.");
    } else if (clue == &latest[ROLE_AGENT_REFUSED]) {
        set_headline(inquiry, "agent %.*s failed", SLICE_ARGS(name));
        tell(inquiry, "The JVM did not start, because %.*s of the agent %.*s failed with code %jd.",
             SLICE_ARGS(clue_text(clue, 1)), SLICE_ARGS(name), (intmax_t)clue_number(clue, 2));
    } else {
        struct slice reason =
            clue == &latest[ROLE_AGENT_NOT_OPENED] ? clue_text(clue, 1) : slice_of("");
        set_headline(inquiry, "agent %.*s not loaded", SLICE_ARGS(name));
        tell(inquiry, "The JVM did not start, because it could not load the agent %.*s%s%.*s.",
             SLICE_ARGS(name), reason.size > 0 ? ": " : "", SLICE_ARGS(reason));
    }
    if (clue != &latest[ROLE_AGENT_RESULT] && latest[ROLE_AGENT_RESULT].at.place > clue->at.place)
        cite_clue(inquiry, &latest[ROLE_AGENT_RESULT]);
    if (clue == &latest[ROLE_AGENT_NOT_OPENED])
        advise(inquiry, "Name the library in full with -agentpath:/path/libNAME.so, or put its "
                        "folder in LD_LIBRARY_PATH; ldd shows whether it lacks another library.");
    advise(inquiry, "Correct or remove the agent's option, which may come from JAVA_TOOL_OPTIONS "
                    "or an options file.");
}

static void describe_cache(const struct inquiry *inquiry, const struct clue *latest)
{
    const struct clue *folder = &latest[ROLE_CACHE_FOLDER];
    const struct clue *error = &latest[ROLE_CACHE_ERROR];
    set_headline(inquiry, "shared cache failed");
    tell(inquiry, "The JVM did not start, because its shared class cache failed");
    if (is_there(&latest[ROLE_CACHE_FOLDER_FAILED])) {
        struct slice path = clue_text(folder, 0);
        cite_clue(inquiry, folder);
        cite_clue(inquiry, &latest[ROLE_CACHE_FOLDER_FAILED]);
        tell(inquiry, ": it could not make the directory%s%.*s", path.size > 0 ? " " : "",
             SLICE_ARGS(path));
        advise(inquiry, "Give -Xshareclasses a cacheDir= that this user can create and write.");
    } else if (clue_text(error, 3).size > 0) {
        cite_clue(inquiry, error);
        tell(inquiry, ": %.*s", SLICE_ARGS(clue_text(error, 3)));
        advise(inquiry, "Check the rights and the free space of the cache's directory.");
    } else {
        advise(inquiry, "Add reset to -Xshareclasses once, to make the cache anew.");
    }
    tell(inquiry, ".");
    cite_clue(inquiry, &latest[ROLE_CACHE_FAILED]);
    advise(inquiry,
           "To start without the cache whenever it fails, add nonfatal to -Xshareclasses.");
}

static void describe_main_class(const struct inquiry *inquiry, const struct trail *trail)
{
    struct slice name = inquiry->story->main_class;
    cite_clue(inquiry, &trail->latest[ROLE_EXIT]);
    set_headline(inquiry, "main class not loaded");
    tell(inquiry,
         "The launcher could not find or load the main class %.*s, and exited with status "
         "%jd.",
         SLICE_ARGS(name), (intmax_t)clue_number(&trail->latest[ROLE_EXIT], 0));
    advise(inquiry, "Check the class's name and the class path (-cp). Standard error says if it "
                    "was found but lacks a superclass, or is for a newer Java.");
}

static void describe_early_exit(const struct inquiry *inquiry, const struct trail *trail)
{
    const struct clue *exit = &trail->latest[ROLE_EXIT];
    struct slice hint = clue_text(&trail->exception_class, 2);
    set_headline(inquiry, "stopped before main");
    if (is_there(exit))
        tell(inquiry, "The JVM exited with status %jd before it had finished starting",
             (intmax_t)clue_number(exit, 0));
    else
        tell(inquiry, "The JVM shut down before it had finished starting");
    if (hint.size > 0) {
        cite_clue(inquiry, &trail->exception_class);
        tell(inquiry, "; the last exception class that it loaded, %.*s, may be why",
             SLICE_ARGS(hint));
    }
    tell(inquiry, ".");
    cite_clue(inquiry, inquiry->of_trace.clue);
    if (slice_contains(hint, "java/lang/module/"))
        advise(inquiry,
               "Check --module-path, --add-modules and -m against the modules that exist.");
    advise(inquiry, "Read the JVM's standard output and error, where it gave its reason.");
}

void describe_startup_failure(const struct inquiry *inquiry)
{
    const struct trail *trail = inquiry->of_trace.trail;
    const struct clue *clue = inquiry->of_trace.clue;
    if (clue == &trail->latest[ROLE_CACHE_FAILED]) {
        describe_cache(inquiry, trail->latest);
    } else if (clue == &trail->latest[ROLE_EXIT] || clue == &trail->latest[ROLE_WINDING_UP]) {
        describe_early_exit(inquiry, trail);
    } else if (clue == &trail->missing_main_class) {
        cite_clue(inquiry, clue);
        describe_main_class(inquiry, trail);
    } else {
        cite_clue(inquiry, clue);
        describe_agent(inquiry, trail->latest, clue);
    }
    if (inquiry->verdict->certainty == CERTAINTY_LIKELY)
        tell(inquiry, " The trace does not prove that it got no further; its standard error would "
                      "settle it.");
}
