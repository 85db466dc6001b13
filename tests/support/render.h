// support/render.h: renders scene text, for tests of anything that shows in a picture.
#pragma once

#include "render/job.h"
#include "render/trace.h"

// Both fail the running test if the scene does not load. The picture has all its layers and features. Files that the
// text names are looked for in the working folder, unless their paths are absolute.
Trace render_text(Arena *arena, const char *scene_text, int samples);

// The same with overrides, such as the seed or the integrator. If `job.path` is set, that file is rendered instead.
Trace render_text_with(Arena *arena, const char *scene_text, JobOptions job, TraceOptions options);

// The mean colour of an RGB picture, such as `trace.picture.color`; or of a part, given in fractions from the top left.
Vec3 picture_mean(const Image *image);
Vec3 picture_mean_in(const Image *image, float x0, float y0, float x1, float y1);

// The largest difference between two pictures' values, as a fraction of the second's value plus 0.01.
float picture_difference(const Image *got, const Image *wanted);
