// materials/check.h: the tests that every material must pass, built in or plugin. They need only its parameter table.
#pragma once

#include "materials/material.h"

typedef enum MaterialTest {
    TEST_VALID,       // finite, positive numbers, unit directions, and no lobe that was not declared
    TEST_FURNACE,     // returns no more light than it receives
    TEST_CHI_SQUARE,  // samples have the density that `eval` gives
    TEST_WEIGHTS,     // samples carry the light that `eval` and `bsdf_specular` give
    TEST_RECIPROCITY, // light may be followed either way
    MATERIAL_TESTS,
} MaterialTest;

typedef struct TestOutcome {
    int runs, failures;
    const char *first_failure; // what went wrong, and with which parameters; in the load's arena
} TestOutcome;

typedef struct MaterialReport {
    TestOutcome tests[MATERIAL_TESTS];
    float brightest; // the largest fraction of light returned in the furnace
} MaterialReport;

const char *material_test_name(MaterialTest test);

// A flat, unit square of surface in the plane z = 0, facing +z and seen from `view`.
Surface material_test_surface(Vec3 view);

// Tests one material from several views on both sides, and adds to the report. `label` is for messages.
// `is_physical` asks for the furnace and for reciprocity through the surface.
void material_check(const Material *material, bool is_physical, const char *label, Arena *arena,
                    MaterialReport *report);

// Tests a type with its defaults, and with `variations` seeded sets of other values from its table.
MaterialReport material_check_type(const Load *load, const char *type_name, int variations);
