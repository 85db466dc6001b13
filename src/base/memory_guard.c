#include "base/arena.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

static _Thread_local jmp_buf *innermost_guard;

bool memory_guard(Diag *diag, const char *doing, bool (*work)(void *), void *data) {
    jmp_buf *outer = innermost_guard;
    jmp_buf guard;
    if (setjmp(guard)) {
        innermost_guard = outer;
        return diag_error(diag, NO_PLACE, "out of memory while %s", doing);
    }
    innermost_guard = &guard;
    bool succeeded = work(data);
    innermost_guard = outer;
    return succeeded;
}

_Noreturn void memory_exhausted(void) {
    if (!innermost_guard) {
        fputs("shoal: out of memory on a thread that has no memory guard\n", stderr);
        abort();
    }
    longjmp(*innermost_guard, 1);
}
