#include "render/dealer.h"

#include <stdatomic.h>

bool dealer_deal(Dealer *dealer, uint32_t *number) {
    uint32_t next = dealer->next;
    do {
        *number = dealer->skipped ? pass_set_next_missing(dealer->skipped, next) : next;
        if (*number >= dealer->end || dealer->closure != CLOSURE_NONE) {
            return false;
        }
    } while (!atomic_compare_exchange_weak(&dealer->next, &next, *number + 1));
    return true;
}

void dealer_close(Dealer *dealer, Closure closure) {
    Closure earlier = dealer->closure;
    while (earlier < closure && !atomic_compare_exchange_weak(&dealer->closure, &earlier, closure)) {
    }
}
