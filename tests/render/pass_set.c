#include "render/dealer.h"
#include "support/workspace.h"

#include <stdlib.h>

TestSuite(pass_set, .init = workspace_open, .fini = workspace_close);

Test(pass_set, agrees_with_a_set_of_bits_and_the_dealer_deals_the_rest) {
    enum { PASSES = 48 };
    unsigned short seed[3] = {1, 2, 3};
    for (int trial = 0; trial < 300; trial++) {
        PassSet set = {0};
        uint64_t bits = 0;
        for (long count = nrand48(seed) % 12; count > 0; count--) {
            uint32_t first = nrand48(seed) % (PASSES - 8), length = nrand48(seed) % 8;
            pass_set_add(&set, (PassRange){first, first + length}, workspace.arena);
            bits |= ((UINT64_C(1) << length) - 1) << first;
        }
        cr_assert_eq((int)pass_set_count(&set), __builtin_popcountll(bits));
        for (size_t i = 1; i < set.count; i++) {
            cr_assert_lt(set.items[i - 1].end, set.items[i].first);
        }
        Dealer dealer = {0, PASSES, &set};
        for (uint32_t pass; dealer_deal(&dealer, &pass); bits |= UINT64_C(1) << pass) {
            cr_assert_eq((int)pass, __builtin_ctzll(~bits));
        }
        cr_assert_eq(bits, (UINT64_C(1) << PASSES) - 1);
    }
}
