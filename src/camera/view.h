// camera/view.h: what a scene says about its picture: camera, film and pixel filter.
#pragma once

#include "base/registry.h"
#include "image/look.h"
#include "media/medium.h"
#include "shaderlang/load.h"

extern const Registry camera_registry, film_registry, filter_registry;

typedef struct Lens Lens;

typedef struct View {
    int width, height;
    float crop[4];          // x0, y0, x1, y1 as fractions of the picture
    Motion camera_to_world; // left-handed: x to the right, y up, z forward
    Vec3 up;                // the world's, as the input states it; or zero
    const Medium *medium;
    bool states_medium;                // even if that is vacuum
    bool is_animated;                  // see `view_for_animation`
    float shutter_open, shutter_close; // seconds after the frame's time
    const TypeInfo *camera_type, *film_type, *filter_type;
    const Lens *lens;                                 // of a "realistic" camera; else NULL
    Params camera_params, film_params, filter_params; // bound
} View;

// pbrt-v4's defaults.
View view_default(Load *load);

// Each binds `params`, which must live as long as the view, or reports and returns false.
MUST_USE bool view_set_camera(View *view, Load *load, const char *type, Params *params, Motion camera_to_world);
MUST_USE bool view_set_film(View *view, Load *load, const char *type, Params *params);
MUST_USE bool view_set_filter(View *view, Load *load, const char *type, Params *params);

// The view of a frame of an animation. Its shutter sets the blur alone, and is an instant unless the scene sets it.
View view_for_animation(View view);

// Whether the picture shows the world as a right-handed camera would, and not as pbrt's does.
bool view_is_right_handed(const View *view);

// The pixels that `crop` keeps. As in pbrt, both ends round up; it may be empty.
typedef struct PixelRect {
    int x0, y0, width, height;
} PixelRect;
PixelRect view_cropped(const View *view);

// Sets `crop` to keep the pixels from x0, y0 up to, not including, x1, y1.
void view_crop_pixels(View *view, int x0, int y0, int x1, int y1);

// From fractions of the picture, or from pixels if any is over 1.
void view_crop(View *view, const float crop[4]);

// Whether the filter asks for splats.
bool view_splats(const View *view);

Look view_look(const View *view);

// Turns radiance into pixel values: film speed, shutter time, aperture and the sensor's white balance. Only its axes
// count, which are the images of red, green and blue.
Transform view_sensor(const View *view);

// What the camera adds to `view_sensor`.
float view_camera_gain(const View *view, bool counts_time);
