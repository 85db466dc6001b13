#include "formats/quake/lighting/survey.h"

#include "math/frame.h"
#include "math/random.h"
#include "math/warp.h"

enum { LEVEL_SPOTS = 9000, VIEW_LOOKS = 600, SKY_LOOKS = 8, PANEL_LOOKS = 8, MOST_PANELS = 1500 };
static const float LIFT = 1;
static const float LEAST_SPOT_AREA = 400;
static const float LARGEST_TRIANGLE = 40000; // counts as no more, so that a vast plain cannot take all the spots

static Vec3 area_vector(const Vec3 corners[3]) {
    return 0.5f * vec3_cross(corners[1] - corners[0], corners[2] - corners[0]);
}

static Vec3 point_on(const Vec3 corners[3], Vec2 weights) {
    return corners[0] + weights.x * (corners[1] - corners[0]) + weights.y * (corners[2] - corners[0]);
}

static float surveyed_area(const Level *level, uint32_t triangle) {
    const LevelFace *face = &level->faces.items[level->triangles.items[triangle].face];
    Vec3 corners[3];
    level_corners(level, triangle, corners);
    return face->has_light && face->submodel == 0 ? minf(vec3_length(area_vector(corners)), LARGEST_TRIANGLE) : 0;
}

Survey survey_of_level(const Probe *probe, Arena *arena) {
    const float even_light = 0.6f;
    const Level *level = probe->level;
    double total = 0;
    for (uint32_t i = 0; i < level->triangles.count; i++) {
        total += surveyed_area(level, i);
    }
    Survey survey = {.probe = probe, .arena = arena, .spot_area = maxf((float)(total / LEVEL_SPOTS), LEAST_SPOT_AREA)};
    Rng rng = rng_seeded(1, 0);
    float owed = 0;
    for (uint32_t i = 0; i < level->triangles.count; i++) {
        owed += surveyed_area(level, i) / survey.spot_area;
        while (owed >= 1) {
            Vec3 corners[3];
            level_corners(level, i, corners);
            Vec4 u = rng_vec4(&rng);
            Vec2 weights = warp_triangle(u[0], u[1]);
            Vec3 normal = vec3_normalize_or(area_vector(corners), vec3(0, 0, 1));
            Vec3 baked = level->has_light ? level_baked_light(level, i, weights) : vec3_splat(even_light);
            ARRAY_PUSH(arena, &survey.spots,
                       (Spot){point_on(corners, weights) + LIFT * normal, normal,
                              color_luminance(level_description(level, i)->mean_color), PI * baked});
            owed--;
        }
    }
    return survey;
}

// Adds the spot that a ray finds, beyond the surface of any liquid.
static bool add_seen_spot(Survey *survey, Vec3 origin, Vec3 direction) {
    ProbeHit hit;
    for (int crossed = 0; crossed < 2 && probe_cast(survey->probe, origin, direction, INFINITY, &hit); crossed++) {
        Vec3 normal = vec3_facing(hit.normal, -direction);
        origin += direction * hit.distance;
        if (hit.description->kind == DESCRIPTION_SKY) {
            return false;
        }
        ARRAY_PUSH(survey->arena, &survey->spots,
                   (Spot){origin + LIFT * normal, normal, color_luminance(hit.description->mean_color)});
        if (!description_is_liquid(hit.description)) {
            return true;
        }
        origin -= 0.1f * normal;
    }
    return false;
}

Survey survey_of_view(const Probe *probe, const Viewpoint *viewpoint, Arena *arena) {
    enum { LOOKS_A_BOUNCE = 4 };
    Survey survey = {.probe = probe, .arena = arena, .is_of_view = true};
    Rng rng = rng_seeded(2, 0);
    for (int i = 0; i < VIEW_LOOKS; i++) {
        if (add_seen_spot(&survey, viewpoint->eye, viewpoint_direction(viewpoint, lattice_point(i, VIEW_LOOKS, 0))) &&
            i % LOOKS_A_BOUNCE == 0) {
            Spot seen = survey.spots.items[survey.spots.count - 1];
            Frame frame = frame_about(seen.normal);
            Vec4 u = rng_vec4(&rng);
            add_seen_spot(&survey, seen.position, frame_to_world(&frame, warp_cosine(u[0], u[1])));
        }
    }
    return survey;
}

static void record(Survey *survey, Reading reading, bool arrives) {
    if (arrives) {
        ARRAY_PUSH(survey->arena, &survey->readings, reading);
    }
}

static void measure_lamp(Survey *survey, const Source *lamp, uint32_t source) {
    for (uint32_t i = 0; i < survey->spots.count; i++) {
        const Spot *spot = &survey->spots.items[i];
        Vec3 offset = spot->position - lamp->position;
        float height = -vec3_dot(offset, spot->normal);
        float falloff =
            vec3_dot(offset, offset) < square(lamp->range) && height > 0 ? lighting_falloff(lamp, offset) : 0;
        if (falloff > 0) {
            Reading reading = {i, source, falloff * height / vec3_length(offset)};
            record(survey, reading, probe_sees(survey->probe, spot->position, lamp->position));
        }
    }
}

static void measure_sun(Survey *survey, const Source *sun, uint32_t source) {
    for (uint32_t i = 0; i < survey->spots.count; i++) {
        const Spot *spot = &survey->spots.items[i];
        float cosine = vec3_dot(spot->normal, sun->direction);
        ProbeHit hit;
        if (cosine > 0) {
            bool arrives = probe_cast(survey->probe, spot->position, sun->direction, INFINITY, &hit) &&
                           hit.description->kind == DESCRIPTION_SKY;
            record(survey, (Reading){i, source, cosine}, arrives);
        }
    }
}

// A glowing triangle, or a piece of a large one, taken as a disc.
typedef struct Panel {
    Vec3 middle, normal;
    float area, radiance;
    uint32_t source;
} Panel;

typedef ARRAY(Panel) Panels;

// `sources_by_description` count from 1.
static Panels find_panels(const Survey *survey, const Sources *sources, const uint32_t *sources_by_description) {
    enum { MOST_PIECES = 8 };
    const float piece_area = 16000;
    const Level *level = survey->probe->level;
    Panels panels = {0};
    for (uint32_t i = 0; i < level->triangles.count; i++) {
        uint32_t source = sources_by_description[level->faces.items[level->triangles.items[i].face].description];
        Vec3 corners[3];
        level_corners(level, i, corners);
        Vec3 across = area_vector(corners);
        float area = vec3_length(across);
        int pieces = source && area > 0 ? (int)clampf(area / piece_area, 1, MOST_PIECES) : 0;
        for (int piece = 0; piece < pieces; piece++) {
            Vec2 u = lattice_point(piece, pieces, 0.5f);
            Vec3 middle = point_on(corners, pieces > 1 ? warp_triangle(u.x, u.y) : (Vec2){1.0f / 3, 1.0f / 3});
            Panel panel = {middle + across * (0.25f / area), across / area, area / (float)pieces,
                           sources->items[source - 1].strength, source - 1};
            ARRAY_PUSH(survey->arena, &panels, panel);
        }
    }
    size_t stride = panels.count / MOST_PANELS + 1;
    panels.count /= stride;
    for (size_t i = 0; i < panels.count; i++) {
        panels.items[i] = panels.items[i * stride + hash_u32((uint32_t)i) % stride];
        panels.items[i].area *= (float)stride;
    }
    return panels;
}

static float panel_irradiance(const Panel *panel, const Spot *spot) {
    Vec3 offset = panel->middle - spot->position;
    float distance2 = vec3_dot(offset, offset) + 1e-6f;
    float heights = maxf(vec3_dot(offset, spot->normal), 0) * maxf(-vec3_dot(offset, panel->normal), 0);
    return heights * panel->area / (distance2 * (distance2 + panel->area * INV_PI));
}

// Spends a few rays on each spot, among the panels in proportion to what they would give it.
static void measure_panels(Survey *survey, const Panels *panels) {
    float *weights = ARENA_ARRAY(survey->arena, float, panels->count);
    for (uint32_t i = 0; i < survey->spots.count; i++) {
        const Spot *spot = &survey->spots.items[i];
        float total = 0;
        for (size_t p = 0; p < panels->count; p++) {
            weights[p] = panel_irradiance(&panels->items[p], spot) * panels->items[p].radiance;
            total += weights[p];
        }
        float step = total / PANEL_LOOKS;
        float owed = unit_from_bits(hash_u32(i)) * step;
        for (size_t p = 0; p < panels->count && step > 1e-6f; p++) {
            const Panel *panel = &panels->items[p];
            owed += weights[p];
            if (owed >= step) {
                float fraction = floorf(owed / step) * step;
                owed -= fraction;
                record(survey, (Reading){i, panel->source, fraction / panel->radiance},
                       probe_sees(survey->probe, spot->position, panel->middle));
            }
        }
    }
}

// The sky is wide and mostly hidden, so rays that go anywhere measure it better than panels do.
static void measure_sky(Survey *survey, const uint32_t *sources_by_description) {
    const Level *level = survey->probe->level;
    for (uint32_t i = 0; i < survey->spots.count; i++) {
        const Spot *spot = &survey->spots.items[i];
        Frame frame = frame_about(spot->normal);
        for (int look = 0; look < SKY_LOOKS; look++) {
            Vec2 u = lattice_point(look, SKY_LOOKS, unit_from_bits(hash_u32(i)));
            ProbeHit hit;
            if (probe_cast(survey->probe, spot->position, frame_to_world(&frame, warp_cosine(u.x, u.y)), INFINITY,
                           &hit)) {
                uint32_t source =
                    sources_by_description[level->faces.items[level->triangles.items[hit.triangle].face].description];
                if (source) {
                    record(survey, (Reading){i, source - 1, PI / SKY_LOOKS}, true);
                }
            }
        }
    }
}

void survey_measure(Survey *survey, const Sources *sources, size_t first) {
    const Level *level = survey->probe->level;
    uint32_t *panel_sources = ARENA_ARRAY(survey->arena, uint32_t, level->descriptions.count);
    uint32_t *sky_sources = ARENA_ARRAY(survey->arena, uint32_t, level->descriptions.count);
    bool has_sky = false;
    for (uint32_t i = (uint32_t)first; i < sources->count; i++) {
        const Source *source = &sources->items[i];
        if (source->is_off) {
            continue;
        }
        if (source->kind == SOURCE_SUN) {
            measure_sun(survey, source, i);
        } else if (source->kind != SOURCE_SURFACE) {
            measure_lamp(survey, source, i);
        } else if (level->descriptions.items[source->description]->kind == DESCRIPTION_SKY && !survey->is_of_view) {
            sky_sources[source->description] = i + 1;
            has_sky = true;
        } else {
            panel_sources[source->description] = i + 1;
        }
    }
    Panels panels = find_panels(survey, sources, panel_sources);
    measure_panels(survey, &panels);
    if (has_sky) {
        measure_sky(survey, sky_sources);
    }
}
