/* What triggers do. `due` has a bit for each action. */
#ifndef TDFT_RUNTIME_TRIGGERS_ACTIONS_H
#define TDFT_RUNTIME_TRIGGERS_ACTIONS_H

void run_actions_before_record(unsigned due);
void run_actions_after_record(unsigned due);

#endif
