// What a scene may say about its camera.
#include "camera/optics.h"

typedef struct CameraType {
    TypeInfo info;
    Optics (*optics)(const View *view);
} CameraType;

// The screen spans -`scale` to `scale` along the picture's shorter side, unless the scene gives its window.
static Optics flat_screen(const View *view, Projection projection, float scale) {
    const Params *params = &view->camera_params;
    float aspect = params_given(params, "frameaspectratio") ? params_float(params, "frameaspectratio")
                                                            : (float)view->width / (float)view->height;
    float half_width = maxf(aspect, 1);
    float half_height = maxf(1 / aspect, 1);
    Vec4 window = {-half_width, half_width, -half_height, half_height};
    const Param *given = params_find(params, "screenwindow");
    if (given) {
        memcpy(&window, given->floats, sizeof window);
    }
    window *= scale;
    return (Optics){
        .projection = projection,
        .corner = {window[0], window[3]},
        .pixel = {(window[1] - window[0]) / (float)view->width, (window[2] - window[3]) / (float)view->height},
        .lens_radius = params_float(params, "lensradius"),
        .focus_distance = params_float(params, "focaldistance")};
}

static Optics perspective_optics(const View *view) {
    const Params *params = &view->camera_params;
    float half_degrees =
        params_given(params, "halffov") ? params_float(params, "halffov") : 0.5f * params_float(params, "fov");
    return flat_screen(view, PROJECTION_PERSPECTIVE, tanf(radians(half_degrees)));
}

static Optics orthographic_optics(const View *view) {
    return flat_screen(view, PROJECTION_ORTHOGRAPHIC, 1);
}

static Optics environment_optics(const View *view) {
    return (Optics){PROJECTION_LATITUDE_LONGITUDE, .pixel = {1 / (float)view->width, 1 / (float)view->height}};
}

static Optics spherical_optics(const View *view) {
    Optics optics = environment_optics(view);
    if (strcmp(params_string(&view->camera_params, "mapping"), "equalarea") == 0) {
        optics.projection = PROJECTION_EQUAL_AREA;
    }
    return optics;
}

static Optics realistic_optics(const View *view) {
    float width = (float)view->width;
    float height = (float)view->height;
    float pixel = 2 * view->lens->film_radius / hypotf(width, height) / view->lens->image_distance;
    return (Optics){.projection = PROJECTION_PERSPECTIVE,
                    .corner = {-0.5f * width * pixel, 0.5f * height * pixel},
                    .pixel = {pixel, -pixel},
                    .lens = view->lens};
}

// clang-format off
#define FLAT_SCREEN_PARAMS \
    {"lensradius", PARAM_FLOAT, "0", "Larger blurs more of what is out of focus; 0 keeps all sharp.", .max = 1e12f}, \
    {"focaldistance", PARAM_FLOAT, "1e6", "How far away things are sharp.", .max = 1e30f}, \
    {"screenwindow", PARAM_FLOATS, NULL, "The picture's left, right, bottom and top; its shorter side is otherwise " \
                                         "-1 to 1.", .group = 4}, \
    {"frameaspectratio", PARAM_FLOAT, NULL, "Width over height, if pixels are not square.", .min = 1e-6f, .max = 1e6f}
// clang-format on

static const ParamSpec perspective_params[] = {
    {"fov", PARAM_FLOAT, "90", "The angle across the picture's shorter side, in degrees.", .min = 1e-6f,
     .max = 179.99f},
    {"halffov", PARAM_FLOAT, NULL, "pbrt-v3's way to give half of it.", .min = 1e-6f, .max = 89.99f},
    FLAT_SCREEN_PARAMS,
    {0},
};
static const ParamSpec orthographic_params[] = {FLAT_SCREEN_PARAMS, {0}};
static const ParamSpec environment_params[] = {
    {"lensradius", PARAM_FLOAT},
    {"focaldistance", PARAM_FLOAT},
    {"screenwindow", PARAM_FLOATS},
    {"frameaspectratio", PARAM_FLOAT},
    {0},
};
static const ParamSpec spherical_params[] = {
    {"mapping", PARAM_STRING, "equalarea", "How the sphere is laid out.", .choices = "equalarea equirectangular"},
    {"lensradius", PARAM_FLOAT},
    {"focaldistance", PARAM_FLOAT},
    {0},
};
static const ParamSpec realistic_params[] = {
    {"lensfile", PARAM_STRING, NULL, "A table of the lens's surfaces, as pbrt reads it.", .required = true},
    {"aperturediameter", PARAM_FLOAT, "1", "Of the stop, in millimetres.", .min = 1e-6f, .max = 1e6f},
    {"focusdistance", PARAM_FLOAT, "10", "How far away things are sharp, in metres.", .min = 1e-6f, .max = 1e30f},
    {"aperture", PARAM_STRING, NULL, "The stop's shape: `gaussian`, `square`, `pentagon`, `star`, or an image file."},
    {"simpleweighting", PARAM_BOOL, "false", "Keep the image about as bright as a pinhole's; true in a pbrt-v3 scene."},
    {"dispersionfactor", PARAM_FLOAT},
    {0},
};
static const ParamSpec shared_params[] = {
    {"shutteropen", PARAM_FLOAT, "0", "When the shutter opens, in seconds after the frame's time."},
    {"shutterclose", PARAM_FLOAT, "1",
     "When it closes. As in pbrt, a still image is multiplied by the time between; a frame of an animation is not."},
    {"port", PARAM_FLOAT, "0",
     "Rays start this far out, as at the dome of an underwater housing. At the sea's surface, the image is then half "
     "in and half out of the water.",
     .max = 1e12f},
    {0},
};

static const CameraType camera_perspective = {{"perspective", "A pinhole or a thin lens.", perspective_params},
                                              perspective_optics};
static const CameraType camera_orthographic = {{"orthographic", "Looks along parallel rays.", orthographic_params},
                                               orthographic_optics};
static const CameraType camera_spherical = {{"spherical", "Sees in all directions.", spherical_params},
                                            spherical_optics};
static const CameraType camera_environment = {
    {"environment", "pbrt-v3's name for an equirectangular `spherical` camera.", environment_params},
    environment_optics};
static const CameraType camera_realistic = {
    {"realistic", "Traces rays through a real lens, with its distortion, vignetting and bokeh. The scene is in metres.",
     realistic_params},
    realistic_optics};

const Registry camera_registry = {"camera",
                                  (const TypeInfo *const[]){&camera_perspective.info, &camera_orthographic.info,
                                                            &camera_spherical.info, &camera_environment.info,
                                                            &camera_realistic.info, NULL},
                                  shared_params};

static bool check_window(const Params *params, Diag *diag) {
    const Param *window = params_find(params, "screenwindow");
    if (window &&
        (window->count != 4 || window->floats[0] == window->floats[1] || window->floats[2] == window->floats[3])) {
        return diag_error(diag, window->value_place, "a screen window needs an area: left, right, bottom and top");
    }
    return true;
}

bool view_set_camera(View *view, Load *load, const char *type, Params *params, Motion camera_to_world) {
    const TypeInfo *found = registry_bind(&camera_registry, type, params, load->arena, load->diag);
    if (!found || !check_window(params, load->diag)) {
        return false;
    }
    view->lens = found == &camera_realistic.info ? lens_create(view, load, params) : NULL;
    if (found == &camera_realistic.info && !view->lens) {
        return false;
    }
    view->camera_type = found;
    view->camera_params = *params;
    view->camera_to_world = camera_to_world;
    view->shutter_open = minf(params_float(params, "shutteropen"), params_float(params, "shutterclose"));
    view->shutter_close = maxf(params_float(params, "shutteropen"), params_float(params, "shutterclose"));
    return true;
}

Optics view_optics(const View *view) {
    Optics optics = ((const CameraType *)view->camera_type)->optics(view);
    optics.port = params_float(&view->camera_params, "port");
    return optics;
}

bool view_is_right_handed(const View *view) {
    Optics optics = view_optics(view);
    Transform to_world = motion_at(&view->camera_to_world, 0);
    // The equirectangular map runs to the camera's left; a flat screen does if its window is given backwards.
    bool screen_mirrors = optics.projection != PROJECTION_EQUAL_AREA && optics.pixel.x * optics.pixel.y > 0;
    return (transform_determinant(&to_world) < 0) != screen_mirrors;
}

float view_camera_gain(const View *view, bool counts_time) {
    const Params *params = &view->camera_params;
    float seconds = fabsf(params_float(params, "shutterclose") - params_float(params, "shutteropen"));
    // An instant freezes motion, and is not meant to be black.
    float gain = counts_time && seconds > 0 && !view->is_animated ? seconds : 1;
    return view->lens ? gain * view->lens->gain : gain;
}
