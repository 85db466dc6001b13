// camera/camera.h: turns points of the picture into rays. Once made, safe from any thread.
#pragma once

#include "camera/view.h"

typedef struct Camera Camera;

typedef struct CameraRay {
    Ray ray;
    Float width, spread; // one pixel covers `width + spread * distance`
    Float weight;        // 1, but for a real lens, which dims some rays and blocks others
} CameraRay;

// The view's camera and filter, for the frame at `time`.
MUST_USE const Camera *camera_create(const View *view, float time, Arena *arena);

// `raster` is in pixels of the whole picture, from its top left corner. `lens` is a point of the unit disc, and
// `shutter` the fraction of the exposure that has gone by.
CameraRay camera_ray(const Camera *camera, Float2 raster, Float2 lens, Float shutter) PER_WIDTH(camera_ray);

// Where a point of the world appears, through the centre of the lens when the shutter opens. False if behind.
bool camera_project(const Camera *camera, Vec3 point, Vec2 *raster);

// Samples the pixel filter, so that each sample belongs to one pixel alone.
typedef struct FilterSample {
    Float2 offset; // from the pixel's centre
    Float weight;  // its mean is 1; it differs from 1 only for filters with negative lobes
} FilterSample;

FilterSample camera_sample_filter(const Camera *camera, Float u, Float v) PER_WIDTH(camera_sample_filter);

// The weights of a sample, at `offset` within its pixel, in the three columns and the three rows around it.
void camera_splat_weights(const Camera *camera, Vec2 offset, Vec3 *across, Vec3 *down);
