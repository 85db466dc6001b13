// lights/measure.h: the light that reaches a point, by each of the ways in which an integrator may find it.
#pragma once

#include "support/scene_text.h"

// `world` is what follows WorldBegin.
const Scene *lit_scene(const char *world);

// On a surface that faces `normal`: from shadow rays alone, and from those and cosine-weighted rays, combined.
Vec3 irradiance_by_shadow_rays(const Scene *scene, Vec3 position, Vec3 normal, int samples);
Vec3 irradiance_combined(const Scene *scene, Vec3 position, Vec3 normal, int samples);

// What a ray finds. For a sky with a sun, both added.
LightHit light_along(const Scene *scene, Vec3 origin, Vec3 direction, const SampleContext *from);

// Writes a picture into the workspace whose pixels are `color` of their centres, in the unit square from the top left.
void write_picture(const char *name, int width, int height, Vec3 (*color)(float u, float v));
