/* Events that arrive through OMR's ABI: a spec string and variadic arguments. */
#ifndef TDFT_RUNTIME_OMR_OMR_TRACE_H
#define TDFT_RUNTIME_OMR_OMR_TRACE_H

#include "runtime/omr/omr_abi.h"

omr_trace_fn omr_trace;

#endif
