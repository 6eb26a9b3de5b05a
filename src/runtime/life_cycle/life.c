#include "runtime/life_cycle/life.h"

struct life life;
