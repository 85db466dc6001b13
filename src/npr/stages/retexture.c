// Puts the traced light, without its noise, back on surfaces whose colour may have changed.
#include "npr/canvas/shading.h"

#include "math/color.h"

typedef struct Retexture {
    const Canvas *canvas;
    float haze, saturation, gain, contrast;
} Retexture;

static Vec3 paint(const void *data, const Spot *spot) {
    const Retexture *retexture = data;
    const Canvas *canvas = retexture->canvas;
    const GuidedPicture *guided = canvas->guided;
    Vec3 light = guided->light[spot->home];
    if (spot->point->material == GUIDE_BACKGROUND) {
        return look_tone(&guided->look,
                         light * guided_reflectance(spot->albedo, spot->point->throughput) + guided->haze[spot->home]);
    }
    float tone = canvas_tone(canvas, spot->home);
    light = vec3_lerp(vec3_splat(tone * canvas->measures.light), light, retexture->saturation) * retexture->gain;
    if (retexture->contrast != 1 && tone > 0) {
        light *= powf(tone, retexture->contrast - 1);
    }
    Vec3 throughput = spot->point->throughput;
    Vec3 haze = guided->haze[spot->home];
    float clear = clampf(color_luminance(throughput), 1e-6f, 1);
    if (retexture->haze != 1 && clear < 1) {
        for (int i = 0; i < 3; i++) {
            throughput[i] = powf(maxf(throughput[i], 0), retexture->haze);
        }
        haze *= (1 - powf(clear, retexture->haze)) / (1 - clear);
    }
    return look_tone(&guided->look, light * guided_reflectance(spot->albedo, throughput) + haze);
}

static void run(const Stage *stage, Canvas *canvas) {
    const Params *params = &stage->params;
    Retexture retexture = {
        .canvas = canvas,
        .haze = params_float(params, "haze"),
        .saturation = params_float(params, "saturation"),
        .gain = params_given(params, "key") ? params_float(params, "key") / canvas->measures.light : 1,
        .contrast = params_float(params, "contrast"),
    };
    shading_repaint(stage, canvas, (Painter){paint, &retexture, .paints_background = true, .is_final = true});
}

const StageType stage_retexture = {
    .info = {"retexture",
             "Lights surfaces with the traced light, without its noise, and may swap their textures. Put it first in a "
             "style that filters the picture.",
             (const ParamSpec[]){
                 ALBEDO_PARAM,
                 {"key", PARAM_FLOAT, NULL, "Scales the light so that a typical lit surface gets this much.",
                  .max = 100},
                 {"contrast", PARAM_FLOAT, "1", "The power that the light is raised to, about that value.", .max = 4},
                 {"saturation", PARAM_FLOAT, "1", "How much of its colour the light keeps.", .max = 4},
                 {"bounce", PARAM_BOOL, "false",
                  "With a `filtered` albedo, the light is traced with the flattened bitmaps too, unless the trace is "
                  "kept."},
                 HAZE_PARAM,
                 {0},
             }},
    .needs_guides = true,
    .limits_itself = true,
    .run = run,
};
