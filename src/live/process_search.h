/* Finding the recorders that running processes have mapped, and whose they are. */
#ifndef TDFT_LIVE_PROCESS_SEARCH_H
#define TDFT_LIVE_PROCESS_SEARCH_H

#include "live/found_files.h"

void find_mapped_by(found_files *files, long pid); /* sets errno if it may not look */
void find_mapped_by_anyone(found_files *files);

/* For the files in use whose process hides its maps from us. */
void find_pids_by_locks(found_files *files);

#endif
