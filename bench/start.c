/* Built with and without a module, to time start-up and exit. */
#if __has_include("ut_bench.h")
#include "ut_bench.h"
#else
#define Trc_Bench_small(pointer, number) (void)(pointer), (void)(number)
#endif

int main(int argc, char **argv)
{
    Trc_Bench_small(argv, argc);
    return 0;
}
