/* Option strings applied to this process. */
#ifndef TDFT_RUNTIME_CONFIGURE_H
#define TDFT_RUNTIME_CONFIGURE_H

#include <stdbool.h>

/* Fills in the recorder's start-up options and its draft. Returns whether to start suspended. */
bool configure_from_environment(void);

/* At exit: names each rule whose component never loaded. Under the recorder's lock. */
void warn_about_unused_rules(void);

#endif
