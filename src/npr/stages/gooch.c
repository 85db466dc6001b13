// Cool-to-warm shading (Gooch, Gooch, Shirley and Cohen 1998), with splashback (Gooch et al. 1999).
#include "npr/canvas/shading.h"

#include "math/color.h"

typedef struct Gooch {
    Vec3 light, cool, warm;
    float alpha, beta, highlight, shininess, bump;
    bool splashback, display;
} Gooch;

static Vec3 each_channel(float (*function)(float), Vec3 color) {
    return vec3(function(color[0]), function(color[1]), function(color[2]));
}

static Vec3 paint(const void *data, const Spot *spot) {
    const Gooch *gooch = data;
    Vec3 normal = shading_normal(spot->point, gooch->bump);
    Vec3 albedo = gooch->display ? each_channel(srgb_from_linear, spot->albedo) : spot->albedo;
    float cosine = vec3_dot(normal, gooch->light);
    Vec3 color = vec3_lerp(gooch->cool + gooch->alpha * albedo, gooch->warm + gooch->beta * albedo, (1 + cosine) / 2);
    if (gooch->splashback) {
        color *= powf(0.76f * fabsf(cosine) + 0.24f, 0.78f);
    }
    if (gooch->highlight > 0) {
        float glint = powf(saturate(shading_glint(spot->point, normal, gooch->light)), gooch->shininess);
        color = vec3_lerp(color, vec3_splat(1), gooch->highlight * glint);
    }
    return gooch->display ? each_channel(srgb_to_linear, color) : color;
}

static void run(const Stage *stage, Canvas *canvas) {
    const Params *params = &stage->params;
    Gooch gooch = {
        .light = shading_light(stage, canvas),
        .cool = params_vec3(params, "cool"),
        .warm = params_vec3(params, "warm"),
        .alpha = params_float(params, "alpha"),
        .beta = params_float(params, "beta"),
        .highlight = params_float(params, "highlight"),
        .shininess = params_float(params, "shininess"),
        .bump = params_float(params, "bump"),
        .splashback = params_bool(params, "splashback"),
        .display = params_bool(params, "display"),
    };
    shading_repaint(stage, canvas, (Painter){paint, &gooch});
}

const StageType stage_gooch = {
    .info = {"gooch", "Shades from a cool colour to a warm one, as technical illustrators do.",
             (const ParamSpec[]){
                 LIGHT_PARAM("Toward the light, in the world; by default up and to the right of the camera."),
                 {"cool", PARAM_COLOR, "0 0 0.4", "For surfaces that face away from the light."},
                 {"warm", PARAM_COLOR, "0.4 0.4 0", "For surfaces that face it."},
                 {"alpha", PARAM_FLOAT, "0.2", "The fraction of the albedo that is added to the cool colour."},
                 {"beta", PARAM_FLOAT, "0.6", "The fraction that is added to the warm one."},
                 {"highlight", PARAM_FLOAT, "0", "The strength of a white highlight.", .max = 1},
                 {"shininess", PARAM_FLOAT, "80", "The higher, the smaller the highlight.", .min = 1, .max = 10000},
                 {"splashback", PARAM_BOOL, "false", "Darkens a band where the light grazes the surface."},
                 {"display", PARAM_BOOL, "false", "Mixes sRGB values, as the 1998 paper did, and not linear ones."},
                 ALBEDO_PARAM,
                 BUMP_PARAM,
                 HAZE_PARAM,
                 HAZE_COLOR_PARAM,
                 {0},
             }},
    .needs_guides = true,
    .limits_itself = true,
    .run = run,
};
