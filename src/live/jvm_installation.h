/* The .dat files of a running JVM, from its own view of the file system. */
#ifndef TDFT_LIVE_JVM_INSTALLATION_H
#define TDFT_LIVE_JVM_INSTALLATION_H

#include "defs/module.h"
#include "live/process_space.h"
#include "process_memory/jvm_engine.h"

/* Appends the modules of the first folder that has any. False if none has. */
bool add_installed_definitions(module_list *catalog, const struct process_space *process,
                               const struct jvm_engine *engine);

#endif
