/* Finding what processes have left in folders. Each search appends what is not yet listed. */
#ifndef TDFT_LIVE_FOLDER_SEARCH_H
#define TDFT_LIVE_FOLDER_SEARCH_H

#include "live/found_files.h"

void find_in_default_folders(found_files *files); /* for root, those of all users */
void find_in_folder(found_files *files, const char *folder, const char *prefix,
                    enum segment_kind kind);
/* In each "tdftrace-UID" there. Returns how many folders it may not read. */
size_t find_in_users_folders(found_files *files, const char *parent);

#endif
