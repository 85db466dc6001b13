// materials/fixture.h: makes and shades materials in the tests' workspace.
#pragma once

#include "materials/check.h"
#include "support/near.h"
#include "support/workspace.h"

void materials_open(void);
#define MATERIAL_SUITE(name) TestSuite(name, .init = materials_open, .fini = workspace_close)

Material *try_material(const char *type, const char *params); // NULL if refused
Material *make_material(const char *type, const char *params);

// In the xz plane, this far from +z.
Vec3 direction_at(float angle_degrees);

void shade_flat(const Material *material, Vec3 view, Bsdf *bsdf);

// The fraction of the light from `view` that is scattered anywhere.
Vec3 albedo_from(const Material *material, Vec3 view);

void expect_passed(const MaterialReport *report, const char *name);
