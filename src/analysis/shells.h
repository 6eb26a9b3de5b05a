/* A child that starts by vfork, or is not probed, names no parent. A shell is taken to have one. */
#ifndef TDFT_ANALYSIS_SHELLS_H
#define TDFT_ANALYSIS_SHELLS_H

#include "model/model.h"

bool is_shell(const struct process *process);

#endif
