#include "npr/canvas/shading.h"

typedef enum AlbedoKind { ALBEDO_TEXTURE, ALBEDO_FILTERED, ALBEDO_SMOOTH, ALBEDO_MEAN, ALBEDO_WHITE } AlbedoKind;

// The fraction of the water's tint that paint takes on. All of it would leave no warm colour a few metres away.
static const float TINTING = 0.6f;

typedef struct Repaint {
    const Canvas *canvas;
    Painter painter;
    AlbedoKind albedo;
    const Vec4 *means; // by material
    Raster smoothed;
    float haze;
    const Param *haze_color; // or NULL
} Repaint;

Vec3 shading_light(const Stage *stage, const Canvas *canvas) {
    Vec3 usual = vec3_normalize(frame_to_world(&canvas->guides->camera, vec3(0.62f, 0.76f, -0.18f)));
    return params_find(&stage->params, "light") ? vec3_normalize_or(params_vec3(&stage->params, "light"), usual)
                                                : usual;
}

static Vec4 *average_albedos(const Guides *guides, Arena *arena) {
    Vec4 *means = ARENA_ARRAY(arena, Vec4, guides->material_count);
    for (const GuidePoint *point = guides->points; point < guides->points + guides->point_count; point++) {
        Vec4 *mean = &means[point->material];
        float count = (*mean)[3] + 1;
        *mean += (point->albedo - *mean) / count;
        (*mean)[3] = count;
    }
    return means;
}

// As the meter saw them, if it did.
static const Vec4 *mean_albedos(const Canvas *canvas) {
    Vec4 *means = average_albedos(canvas->guides, canvas->scratch);
    const GuidedPicture *meter = canvas->guided->meter;
    if (meter && meter->guides.material_count == canvas->guides->material_count) {
        const Vec4 *metered = average_albedos(&meter->guides, canvas->scratch);
        for (size_t i = 0; i < meter->guides.material_count; i++) {
            means[i] = metered[i][3] > 0 ? metered[i] : means[i];
        }
    }
    return means;
}

// Evens out what differs little from its surroundings. What differs much is a feature, such as an eye, and stays.
static Raster smooth_albedos(const Canvas *canvas) {
    const float radius = 16 * canvas->scale, range = 0.6f;
    const float least_feature[2] = {0.8f, 0.14f}; // on walls, and on models
    Raster albedos = raster_create(canvas->scratch, canvas->raster.width, canvas->raster.height);
#pragma omp parallel for
    for (size_t i = 0; i < raster_area(&albedos); i++) {
        const GuidePoint *point = &canvas->guides->points[i];
        albedos.pixels[i] = to_display(point->filtered / canvas->measures.albedo[canvas->is_model[point->material]]);
    }
    canvas_smooth(canvas, &albedos, radius, range, LOOSE_FIRST);
#pragma omp parallel for
    for (size_t i = 0; i < raster_area(&albedos); i++) {
        const GuidePoint *point = &canvas->guides->points[i];
        bool is_model = canvas->is_model[point->material];
        Vec3 own = to_display(point->filtered / canvas->measures.albedo[is_model]);
        float feature = smoothstep(least_feature[is_model], 1.6f * least_feature[is_model],
                                   vec3_largest(vec3_abs(own - albedos.pixels[i])));
        albedos.pixels[i] =
            from_display(vec3_lerp(albedos.pixels[i], own, feature)) * canvas->measures.albedo[is_model];
    }
    return albedos;
}

static Vec3 albedo_of(const Repaint *repaint, const GuidePoint *point, size_t home) {
    switch (repaint->albedo) {
    case ALBEDO_FILTERED:
        return point->filtered;
    case ALBEDO_SMOOTH:
        return repaint->canvas->guides->points[home].material == point->material ? repaint->smoothed.pixels[home]
                                                                                 : point->filtered;
    case ALBEDO_MEAN:
        return repaint->means[point->material];
    case ALBEDO_WHITE:
        return vec3_splat(1);
    default:
        return point->albedo;
    }
}

// Paint is a display colour, so the haze joins it as the colour that an endless depth of it would show.
static Vec3 behind_haze(const Repaint *repaint, const Spot *spot, Vec3 paint) {
    const GuidedPicture *guided = repaint->canvas->guided;
    Vec3 throughput = spot->point->throughput;
    float clear = saturate(color_luminance(throughput));
    if (clear > 0.999f || repaint->haze == 0) {
        return paint;
    }
    float kept = repaint->haze == 1 ? clear : powf(clear, repaint->haze);
    if (repaint->haze_color) {
        return from_display(vec3_lerp(to_display(vec3_load(repaint->haze_color->floats)), to_display(paint), kept));
    }
    Vec3 tint = vec3_lerp(vec3_splat(1), throughput / maxf(clear, 1e-6f), TINTING * minf(repaint->haze, 1));
    const Raster *drawn = &repaint->canvas->air;
    Vec3 distant = drawn->pixels ? drawn->pixels[spot->home]
                                 : look_tone(&guided->look, guided->haze[spot->home] / maxf(1 - clear, 0.02f));
    return kept * tint * paint + (1 - kept) * distant;
}

static bool is_repainted(const Repaint *repaint, const GuidePoint *point) {
    return canvas_chooses(repaint->canvas, point) &&
           (point->material == GUIDE_BACKGROUND ? repaint->painter.paints_background
                                                : !repaint->painter.spares_surfaces);
}

static Vec3 repaint_pixel(const Repaint *repaint, const Raster *before, size_t pixel) {
    const Canvas *canvas = repaint->canvas;
    Vec3 sum = {0};
    bool is_changed = false;
    size_t index = pixel;
    do {
        const GuidePoint *point = &canvas->guides->points[index];
        Spot spot = {point, pixel, canvas->homes[index], albedo_of(repaint, point, canvas->homes[index])};
        Vec3 color = before->pixels[spot.home];
        if (is_repainted(repaint, point)) {
            color = repaint->painter.paint(repaint->painter.data, &spot);
            color = repaint->painter.is_final ? color : behind_haze(repaint, &spot, color);
            is_changed = true;
        }
        sum += point->coverage * color;
        index = point->next;
    } while (index);
    return is_changed ? sum : before->pixels[pixel];
}

void shading_repaint(const Stage *stage, Canvas *canvas, Painter painter) {
    Repaint repaint = {canvas, painter, .haze = painter.is_final ? 1 : params_float(&stage->params, "haze")};
    repaint.haze_color = painter.is_final ? NULL : params_find(&stage->params, "haze_color");
    if (params_find(&stage->params, "albedo")) {
        repaint.albedo = stage_choice(stage, "albedo");
    }
    if (repaint.albedo == ALBEDO_MEAN) {
        repaint.means = mean_albedos(canvas);
    } else if (repaint.albedo == ALBEDO_SMOOTH) {
        repaint.smoothed = smooth_albedos(canvas);
    }
    Raster before = raster_copy(&canvas->raster, canvas->scratch);
#pragma omp parallel for schedule(static, 4096)
    for (size_t i = 0; i < raster_area(&before); i++) {
        canvas->raster.pixels[i] = repaint_pixel(&repaint, &before, i);
    }
}
