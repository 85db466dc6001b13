#include "formats/quake/lighting/air.h"

#include "formats/quake/vfs/words.h"

static const float HAZE = 0.3f; // its light at the usual distance, as a fraction of the usual wall's
static const float FORWARD = 0.6f, SKIPPED = 0.7f;
static const float FOG_ALBEDO = 0.3f;

// The games' fog has its colour whatever the light. So most of it glows in that, and the rest scatters.
typedef struct Fog {
    Vec3 color;    // linear
    float density; // a game unit
} Fog;

// The games mix fog in as displayed, where a little of it shows far less than the same fraction of light would. This
// colour does to a black wall `distance` away what theirs does.
static Fog fog_like(Vec3 displayed, float density, float distance) {

    float fraction = maxf(1 - expf(-density * distance), 1e-3f);

    return (Fog){light_from_display(vec3_clamp(displayed, 0, 1) * fraction) / fraction, density};
}

static const Medium *create_medium(const Staging *staging, Fog fog, float haze, float ambient, bool is_additive) {
    Load *load = builder_load(staging->builder);
    float scale = staging_scale(staging);
    Vec3 color = fog.color;
    Vec3 albedo = FOG_ALBEDO * color;
    Params *params = ARENA_NEW(load->arena, Params);
    params_set_vec3(params, load->arena, "sigma_s", TYPE_RGB, (albedo * fog.density + haze) / scale);
    params_set_vec3(params, load->arena, "sigma_a", TYPE_RGB, (1 - albedo) * fog.density / scale);
    params_set_vec3(params, load->arena, "Le", TYPE_RGB, fog.density > 0 ? color * ambient : vec3_splat(0));
    params_set_float(params, load->arena, "g", FORWARD);
    params_set_float(params, load->arena, "skip", SKIPPED);
    params_set_int(params, load->arena, "additive", TYPE_BOOL, is_additive);
    Transform identity = transform_identity();
    return medium_create(load, "homogeneous", params, &identity);
}

// What is usually seen. Quake's walls are so dark that a haze of a fixed density would hide some maps.
typedef struct Outlook {
    float distance, albedo;
    float wall_distance; // leaving out the sky
} Outlook;

static Outlook usual_outlook(const Probe *probe, const Viewpoints *views) {
    enum { LOOKS = 128 };
    Outlook sum = {500, 0.05f, 500};
    float count = 1, walls = 1;
    for (size_t i = 0; i < views->count * LOOKS; i++) {
        const Viewpoint *view = &views->items[i / LOOKS];
        ProbeHit hit;
        if (probe_cast(probe, view->eye, viewpoint_direction(view, lattice_point((int)(i % LOOKS), LOOKS, 0)), INFINITY,
                       &hit)) {
            sum.distance += hit.distance;
            sum.albedo += hit.description->kind == DESCRIPTION_SKY ? 0 : color_luminance(hit.description->mean_color);
            sum.wall_distance += hit.description->kind == DESCRIPTION_SKY ? 0 : hit.distance;
            walls += (float)(hit.description->kind != DESCRIPTION_SKY);
            count++;
        }
    }
    return (Outlook){maxf(sum.distance / count, 300), sum.albedo / count, maxf(sum.wall_distance / walls, 300)};
}

// The key is "DENSITY R G B". The engines' fog grows with the square of the distance, which no real one does; this one
// agrees with it at the usual distance of what is seen.
static Fog world_fog(const Probe *probe, float distance) {
    const float density_unit = 0.85f / 64;
    const Entity *world = probe->level->entities.list.items;
    const char *text = entity_text(world, entity_key(world, "fog", "_fog"));
    float numbers[4] = {0, 0.3f, 0.3f, 0.3f};
    if (!text || words_numbers(text, numbers, 4) == 0 || !(numbers[0] > 0)) {
        return (Fog){0};
    }
    float rate = minf(numbers[0], 64) * density_unit;
    return fog_like(vec3_load(numbers + 1), rate * minf(rate * distance, 1), distance);
}

// A little larger than the brush, so that none of its faces lies on a wall.
static bool stage_fog_box(const LevelFog *fog, const Staging *staging, float ambient) {
    static const uint32_t indices[] = {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                                       2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5};
    const float margin = 0.5f, opaque = 3; // the optical depth that hides all
    Load *load = builder_load(staging->builder);
    Mesh *mesh = mesh_create(load->arena, 8, 12, 0);
    memcpy(mesh->indices, indices, sizeof indices);
    for (size_t i = 0; i < (size_t)3 * 8; i++) {
        mesh->positions[i] =
            (i / 3) >> (i % 3) & 1 ? fog->bounds.high[i % 3] + margin : fog->bounds.low[i % 3] - margin;
    }
    Params none = {0};
    ShapeSetup setup = {
        staging->setup.to_world, material_create(load, "interface", &none),
        .inside = create_medium(staging, fog_like(fog->color, opaque / maxf(fog->depth, 1), maxf(fog->depth, 1) / 2), 0,
                                ambient, true),
        .name = "fog", .place = staging->setup.place};
    if (!setup.material || !setup.inside) {
        return false;
    }
    builder_add_mesh(staging->builder, mesh, &setup);
    return true;
}

static const Medium *medium_about(const void *data, Vec3 position) {
    const Air *air = data;
    const Level *level = air->probe->level;
    Vec3 point = transform_point(&air->to_map, position);
    const MaterialDescription *liquid = probe_liquid_at(air->probe, point);
    for (size_t i = 0; liquid && i < level->descriptions.count; i++) {
        if (level->descriptions.items[i] == liquid) {
            return air->liquids[i];
        }
    }
    return air->medium && probe_is_inside(air->probe, point) ? air->medium : NULL;
}

const Air *air_stage(const Probe *probe, const Staging *staging, const Viewpoints *views, AirChoice choice,
                     float ambient) {
    const Level *level = probe->level;
    Load *load = builder_load(staging->builder);
    Transform to_world = motion_at(&staging->setup.to_world, 0);
    Air *air = ARENA_NEW(load->arena, Air);
    *air = (Air){.liquids = ARENA_ARRAY(load->arena, const Medium *, level->descriptions.count),
                 .probe = probe,
                 .to_map = transform_identity()};
    if (transform_invert(&to_world, &air->to_map)) {
        builder_settings(staging->builder)->medium_map = (MediumMap){medium_about, air};
    }
    Outlook outlook = usual_outlook(probe, views);
    Fog fog = choice.has_fog && !level->is_quake3 ? world_fog(probe, outlook.wall_distance) : (Fog){0};
    float haze = choice.haze * (fog.density > 0 ? HAZE / 8 : HAZE) * outlook.albedo / outlook.distance;
    if (fog.density > 0 || haze > 0) {
        air->medium = create_medium(staging, fog, haze, ambient, false);
        if (!air->medium) {
            return NULL;
        }
    }
    for (size_t i = 0; i < level->descriptions.count; i++) {
        const MaterialDescription *description = level->descriptions.items[i];
        if (description && description_is_liquid(description)) {
            air->liquids[i] = description_medium(description, load, staging_scale(staging), ambient);
        }
    }
    for (size_t i = 0; choice.has_fog && i < level->fogs.count; i++) {
        if (!stage_fog_box(&level->fogs.items[i], staging, ambient)) {
            return NULL;
        }
    }
    return air;
}
