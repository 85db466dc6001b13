#include "base/trial.h"

#include <criterion/criterion.h>
#include <signal.h>

static void scribble(const void *cell) {
    *(int *)cell = 1;
}

static void crash(const void *unused) {
    (void)unused;
    raise(SIGSEGV);
}

static void spin(const void *cell) {
    while (*(const volatile int *)cell == 0) {
    }
}

Test(trial, only_work_that_returns_in_time_survives) {
    int cell = 0;
    cr_expect(trial_survives(scribble, &cell, 1));
    cr_expect_eq(cell, 0);
    cr_expect_not(trial_survives(crash, NULL, 1));
    cr_expect_not(trial_survives(spin, &cell, 1));
}
