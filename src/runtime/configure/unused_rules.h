/* Rules that never matched, which are most likely misspelt. */
#ifndef TDFT_RUNTIME_CONFIGURE_UNUSED_RULES_H
#define TDFT_RUNTIME_CONFIGURE_UNUSED_RULES_H

/* At exit: names each rule whose component never loaded. Under the recorder's lock. */
void warn_about_unused_rules(void);

#endif
