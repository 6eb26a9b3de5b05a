/* Records through the code that tracegen writes. With an argument, it fails an assertion. */
#include "ut_hosted.h"

#include "ut_helper.h"

#include <tdftrace/omr.h>

int main(int argc, char **argv)
{
    registerhostedWithTrace(tdft_ut_interface(), NULL);
    registerhostedWithTrace(tdft_ut_interface(), NULL);
    printf("extra references: %u\n", hosted_UtModuleInfo.referenceCount);
    deregisterhostedWithTrace(tdft_ut_interface());

    /* A thread's first event takes another path than its later ones. */
    for (int i = 0; i < 2; i++) {
        Trc_Hosted_bare();
        Trc_Hosted_integers('k', -2, -3, (size_t)4, -(1LL << 40), (void *)0x7f00);
        Trc_Hosted_reals(argv, 0.5, 1.5L);
        Trc_Hosted_texts("text", (const char *)NULL, 2, "xyz");
        Trc_Hosted_grouped();
        Trc_Hosted_detail();
        Trc_Helper_note(7);
    }
    Assert_Hosted_true(argc == 1);

    deregisterhostedWithTrace(tdft_ut_interface());
    Trc_Hosted_bare();
    return 0;
}
