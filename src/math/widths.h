// math/widths.h: chooses among the builds of the kernel: the widest that this processor runs, or that of SHOAL_LANES.
#pragma once

#include "base/diag.h"
#include "built_widths.h"

// Reports, and returns false, if SHOAL_LANES asks for what cannot be had. The functions below then ignore it.
MUST_USE bool widths_check(Diag *diag);

// 0 for one lane, and otherwise a place in BUILT_WIDTHS, from 1.
int width_chosen(void);
int width_lanes(void);

#define DECLARE_FOR_WIDTH(name, build) extern __typeof__(name) name##_##build;
#define POINT_TO_WIDTH(name, build) , &name##_##build

// The address of the chosen build's version of a PER_WIDTH function or table. Nothing in its type may be in lanes.
#define AT_CHOSEN_WIDTH(name)                                                                                          \
    __extension__({                                                                                                    \
        BUILT_WIDTHS(DECLARE_FOR_WIDTH, name)                                                                          \
        (__typeof__(name) *[]){&(name)BUILT_WIDTHS(POINT_TO_WIDTH, name)}[width_chosen()];                             \
    })
