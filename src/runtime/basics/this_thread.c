#include "runtime/basics/this_thread.h"

#include <tdftrace/generated.h>

TDFT_PER_THREAD struct thread_state this_thread;
TDFT_PER_THREAD struct tdft_lane *tdft_current_lane;
