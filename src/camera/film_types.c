// What a scene may say about its film.
#include "camera/view.h"

#include "base/limits.h"
#include "camera/white_balance.h"

#define DAYLIGHT_KELVIN 6500.0f

static const ParamSpec film_params[] = {
    {"xresolution", PARAM_INT, "1280", "Width in pixels.", .min = 1, .max = LIMIT_IMAGE_SIDE},
    {"yresolution", PARAM_INT, "720", "Height in pixels.", .min = 1, .max = LIMIT_IMAGE_SIDE},
    {"filename", PARAM_STRING, NULL, "Where the picture goes if no `-o` is given. It stays inside the working folder."},
    {"cropwindow", PARAM_FLOATS, NULL, "The part to render, as fractions of the picture: x0 x1 y0 y1.", .group = 4},
    {"pixelbounds", PARAM_INTS, NULL, "The same in pixels, without x1 and y1 themselves.", .group = 4},
    {"iso", PARAM_FLOAT, "100", "Film speed: pixels are multiplied by a hundredth of it.", .max = 1e12f},
    {"scale", PARAM_FLOAT, "1", "Multiplies the pixels.", .max = 1e12f},
    {"sensor", PARAM_STRING, "cie1931", "Any camera's name acts as a true-colour sensor balanced for 6500 K."},
    {"whitebalance", PARAM_FLOAT, "0", "The temperature, in kelvin, of the light that looks white; 0 for none.",
     .max = 1e6f},
    {"maxcomponentvalue", PARAM_FLOAT, NULL,
     "Dims any sample whose X, Y or Z is over this, which hides fireflies and loses light.", .max = INFINITY},
    {"maxsampleluminance", PARAM_FLOAT, NULL, "From pbrt-v3: the same for its luminance, before `scale`.",
     .max = INFINITY},
    {"diagonal", PARAM_FLOAT, "35", "The film's size in millimetres, for a realistic camera.", .min = 1e-3f,
     .max = 1e6f},
    {"savefp16", PARAM_BOOL, "false", "Whether an EXR holds 16-bit numbers, not 32-bit ones."},
    {"exposure", PARAM_FLOAT, "0", "The look: stops by which to brighten the picture.", .min = -64, .max = 64},
    {"white", PARAM_COLOR, "1", "The look: the colour that becomes neutral.", .min = 1e-4f, .max = 1e4f},
    {"curve", PARAM_STRING, "none", "The look: the tone curve.", .choices = TONE_CURVE_NAMES},
    {"bloom", PARAM_FLOAT, "0", "The look: the fraction of the light that the lens spreads into a glow.", .max = 1},
    {"fringe", PARAM_FLOAT, "0",
     "The look: chromatic aberration, which fringes and softens the corners. 0.003 is a wide lens's.", .max = 0.1f},
    {"vignette", PARAM_FLOAT, "0", "The look: the fraction of the light that the corners lose.", .max = 1},
    {"grain", PARAM_FLOAT, "0", "The look: the sensor's noise on middle grey, as a fraction of it.", .max = 1},
    {"transparent", PARAM_BOOL, "false", "Whether the background is left clear, as with `--transparent`."},
    {"denoise", PARAM_BOOL, "false", "Whether to denoise the picture, as `--denoise` does."},
    {0},
};

static const ParamSpec no_params[] = {{0}};

static const TypeInfo film_rgb = {"rgb", "Linear Rec. 709 colour, in pbrt's units.", no_params};
static const TypeInfo film_image = {"image", "pbrt-v3's film, whose pixels do not depend on the shutter time.",
                                    no_params};
static const TypeInfo film_gbuffer = {"gbuffer", "The same as `rgb`; an EXR gets the layers, as with `--layers`.",
                                      (const ParamSpec[]){{"coordinatesystem", PARAM_STRING}, {0}}};
static const TypeInfo film_spectral = {
    "spectral", "The same as `rgb`.",
    (const ParamSpec[]){{"nbuckets", PARAM_INT}, {"lambdamin", PARAM_FLOAT}, {"lambdamax", PARAM_FLOAT}, {0}}};

const Registry film_registry = {
    "film", (const TypeInfo *const[]){&film_rgb, &film_image, &film_gbuffer, &film_spectral, NULL}, film_params};

static bool set_crop(View *view, Load *load, const Params *params) {
    const Param *window = params_find(params, "cropwindow");
    const Param *bounds = params_find(params, "pixelbounds");
    memcpy(view->crop, (float[]){0, 0, 1, 1}, sizeof view->crop);
    if (window && window->count >= 4) {
        const float *f = window->floats;
        view->crop[0] = saturate(minf(f[0], f[1]));
        view->crop[1] = saturate(minf(f[2], f[3]));
        view->crop[2] = saturate(maxf(f[0], f[1]));
        view->crop[3] = saturate(maxf(f[2], f[3]));
    } else if (bounds && bounds->count >= 4) {
        view_crop_pixels(view, bounds->integers[0], bounds->integers[2], bounds->integers[1], bounds->integers[3]);
    }
    PixelRect part = view_cropped(view);
    return (part.width > 0 && part.height > 0) ||
           diag_error(load->diag, params_place(params, window ? "cropwindow" : "pixelbounds"),
                      "this leaves no pixel to render; the order is x0 x1 y0 y1");
}

bool view_set_film(View *view, Load *load, const char *type, Params *params) {
    const TypeInfo *found = registry_bind(&film_registry, type, params, load->arena, load->diag);
    if (!found) {
        return false;
    }
    view->film_type = found;
    view->film_params = *params;
    view->width = params_int(params, "xresolution");
    view->height = params_int(params, "yresolution");
    return image_check_size(view->width, view->height, load->diag, params_place(params, "xresolution")) &&
           set_crop(view, load, params);
}

Look view_look(const View *view) {
    const Params *params = &view->film_params;
    PixelRect crop = view_cropped(view);
    return (Look){.exposure = params_float(params, "exposure"),
                  .white = params_vec3(params, "white"),
                  .curve = (ToneCurve)params_choice(params, film_params, "curve"),
                  .flaws = {params_float(params, "bloom"), params_float(params, "fringe"),
                            params_float(params, "vignette"), params_float(params, "grain"), (float)crop.x0,
                            (float)crop.y0, (float)view->width, (float)view->height}};
}

// pbrt fits a named sensor's response to true colour, so what remains of it is its white balance.
Transform view_sensor(const View *view) {
    const Params *params = &view->film_params;
    float gain = params_float(params, "scale") * params_float(params, "iso") / 100;
    gain *= view_camera_gain(view, view->film_type != &film_image);
    float kelvin = params_float(params, "whitebalance");
    if (kelvin == 0 && strcmp(params_string(params, "sensor"), "cie1931") != 0) {
        kelvin = DAYLIGHT_KELVIN;
    }
    Transform balance = kelvin > 0 ? white_balance(kelvin) : transform_identity();
    Transform scale = transform_scale(vec3_splat(gain));
    return transform_compose(&scale, &balance);
}
