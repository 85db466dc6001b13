#include "camera/view.h"

View view_default(Load *load) {
    View view = {0};
    bool bound = view_set_camera(&view, load, "perspective", &(Params){0}, motion_still(transform_identity())) &&
                 view_set_film(&view, load, "rgb", &(Params){0}) &&
                 view_set_filter(&view, load, "gaussian", &(Params){0});
    assert(bound);
    (void)bound;
    return view;
}

View view_for_animation(View view) {
    view.is_animated = true;
    view.shutter_close = params_given(&view.camera_params, "shutterclose") ? view.shutter_close : view.shutter_open;
    return view;
}

static int pixel_at_fraction(float fraction, int size) {
    return (int)ceilf(saturate(fraction) * (float)size);
}

PixelRect view_cropped(const View *view) {
    int x0 = pixel_at_fraction(view->crop[0], view->width);
    int y0 = pixel_at_fraction(view->crop[1], view->height);
    return (PixelRect){x0, y0, pixel_at_fraction(view->crop[2], view->width) - x0,
                       pixel_at_fraction(view->crop[3], view->height) - y0};
}

// A little short of the pixel, so that rounding up comes back to it.
static float fraction_at_pixel(int pixel, int size) {
    return pixel >= size ? 1 : saturate(((float)pixel - 0.25f) / (float)size);
}

void view_crop_pixels(View *view, int x0, int y0, int x1, int y1) {
    view->crop[0] = fraction_at_pixel(x0, view->width);
    view->crop[1] = fraction_at_pixel(y0, view->height);
    view->crop[2] = fraction_at_pixel(x1, view->width);
    view->crop[3] = fraction_at_pixel(y1, view->height);
}

void view_crop(View *view, const float crop[4]) {
    if (crop[2] > 1 || crop[3] > 1) {
        view_crop_pixels(view, (int)crop[0], (int)crop[1], (int)crop[2], (int)crop[3]);
    } else {
        memcpy(view->crop, crop, sizeof view->crop);
    }
}
