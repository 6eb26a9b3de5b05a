/* Pieces of C that every generated header needs. */
#ifndef TDFT_GEN_C_TEXT_H
#define TDFT_GEN_C_TEXT_H

#include "gen/parameters.h"

/* For put_for_module. */
#define LOADED_MACROS                                                                              \
    "#define UT_@M_MODULE_LOADED(intf) register@mWithTrace(intf, NULL)\n"                          \
    "#define UT_@M_MODULE_UNLOADED(intf) deregister@mWithTrace(intf)\n"                            \
    "#undef UT_MODULE_LOADED\n"                                                                    \
    "#undef UT_MODULE_UNLOADED\n"                                                                  \
    "#define UT_MODULE_LOADED(intf) UT_@M_MODULE_LOADED(intf)\n"                                   \
    "#define UT_MODULE_UNLOADED(intf) UT_@M_MODULE_UNLOADED(intf)\n"

#define HEADER_CLOSING "\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n"

void put_c_string(struct sink *out, struct slice text);

/* Copies `text` with the module's name for each "@m" and the name in upper case for each "@M". */
void put_for_module(struct sink *out, const struct module *module, const char *text);

/* A macro parameter, counted from 1, in parentheses. */
void put_argument(struct sink *out, const struct parameters *parameters, size_t number);

/* The macro's parameters with commas between them. `rest` spells one that takes commas. */
void put_macro_parameters(struct sink *out, bool takes_thread, const struct parameters *parameters,
                          const char *rest);

/* One TDFT_CHECK line per macro parameter. */
void put_type_checks(struct sink *out, const char *name, const struct parameters *parameters);

struct macro_style {
    const char *is_active; /* an expression, with "@m" and a "%zu" for the id */
    const char *compiled_out;
    bool last_takes_commas; /* except in assertions, whose arguments need not be expressions */
    bool takes_cxx_strings;
    const void *context;
    /* Writes the lines inside "do { ... } while (0)". */
    void (*put_body)(struct sink *out, const struct module *module, size_t id,
                     const struct parameters *parameters, const void *context);
    /* Writes any further macros of the tracepoint. It may be null. */
    void (*put_companions)(struct sink *out, const struct module *module, size_t id,
                           const struct parameters *parameters, const void *context);
};

/* The macro of each live tracepoint, its TrcEnabled_ macro, and their compiled-out forms. */
void put_macros(struct sink *out, const struct module *module, const struct macro_style *style);

#endif
