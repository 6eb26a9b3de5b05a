#include "ut_plug.h"

__attribute__((visibility("default"))) void greet(int number)
{
    Trc_Plug_hello(number);
    Trc_Plug_detail();
}
