#include "runtime/ring/recorder.h"

struct recorder recorder;
