#include "runtime/basics/this_thread.h"

#include <tdftrace/generated.h>

__thread struct thread_state this_thread;
__thread struct tdft_lane *tdft_current_lane;
