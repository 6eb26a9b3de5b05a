#include "runtime/ring/recorder.h"

struct recorder recorder;
const uint8_t *methods_epoch = &recorder.draft.settings.methods_epoch;
