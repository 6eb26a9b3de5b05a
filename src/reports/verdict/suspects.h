/* Which of several native processes are told in full although they show no fault. */
#ifndef TDFT_REPORTS_VERDICT_SUSPECTS_H
#define TDFT_REPORTS_VERDICT_SUSPECTS_H

#include "reports/verdict/inquiry.h"

/* Once all are judged. */
void choose_suspects(const struct inquiry *inquiries, size_t count);

#endif
