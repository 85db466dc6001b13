#include "integrators/photon/seeds.h"

#include "math/search.h"
#include "math/warp.h"

enum { SEEDS = 4096, AREA_SAMPLES = 64, MOST_IN_LINE = 4 };
static const float OCEAN_TILES = 128; // of the endless ocean, a square this many tiles wide is seeded

typedef struct Seeder {
    const Scene *scene;
    const Charts *charts;
    GuideMarks marks;
    Rng rng;
    Arena *arena;
} Seeder;

typedef struct Seed {
    Vec3 position;
    float size; // of the place that it stands for
} Seed;

// Marks the way from a light to the point, and returns the mark's side. `given_side` replaces that, unless it is 0.
static float add_mark(Seeder *seeder, int chart, Arrival arrival, float size, float given_side) {
    arrival.is_refracted =
        charts_refract(seeder->charts, chart) &&
        lights_context(seeder->scene->lights, NULL, arrival.position, vec3_splat(0), 0).gets_refracted;
    EmissionPdf pdf = charts_pdf_emission(seeder->charts, chart, &arrival, true);
    float side = given_side > 0 ? given_side : size * sqrtf(pdf.per_area);
    if (pdf.per_area > 0) {
        ARRAY_PUSH(seeder->arena, &seeder->marks, (GuideMark){pdf.point, 1, side, pdf.chart});
    }
    return side;
}

// The far side of a bulb, or a reflector, sends light back past the lamp.
static void add_reflector(Seeder *seeder, int chart, Vec3 position, const LightSample *light, float side) {
    const Aggregate *aggregate = &seeder->scene->aggregate;
    Ray ray = endless_ray(position + light->direction * light->distance, light->direction, aggregate->shutter_open);
    Vec3 lamp = ray.origin;
    for (int i = 0; i < MOST_IN_LINE; i++) {
        Hit hit;
        if (!aggregate_intersect_solids(aggregate, &ray, &hit)) {
            return;
        }
        Surface surface;
        aggregate_surface_on_ray(aggregate, &hit, &ray, &surface);
        const Appearance *appearance = appearance_of(surface.geometry);
        if (appearance->material->is_shiny) {
            add_mark(seeder, chart, (Arrival){surface.position, -ray.direction, vec3_length(surface.position - lamp)},
                     0, side);
        }
        if (!appearance->emitter && !appearance->material->is_interface) {
            return;
        }
        ray = surface_ray(&surface, ray.direction);
    }
}

// For one light that may reach it.
static void add_seed(Seeder *seeder, Seed seed, bool looks_behind_light) {
    SampleContext context = {seed.position, .time = seeder->scene->aggregate.shutter_open};
    LightSample light;
    if (!lights_sample(seeder->scene->lights, &context, rng_vec4(&seeder->rng), true, &light)) {
        return;
    }
    int chart = charts_find(seeder->charts, light.source, true);
    float side = add_mark(seeder, chart, (Arrival){seed.position, light.direction, light.distance}, seed.size, 0);
    if (looks_behind_light && light.distance < INFINITY && side > 0) {
        add_reflector(seeder, chart, seed.position, &light, side);
    }
}

// Vertices are chosen by their throughput. One stands for an eighth of the view, or less where that is wide.
static void seed_vertices(Seeder *seeder, const Survey *survey, bool seen_after_bounce) {
    float pixels_across = sqrtf((float)survey->film->width * (float)survey->film->height);
    double total = 0, step = INFINITY, next = INFINITY;
    for (int round = 0; round < 2; round++) {
        for (const TrainingLog *log = survey->logs; log < survey->logs + SURVEY_BATCHES; log++) {
            for (const LoggedVertex *vertex = log->vertices; vertex < log->vertices + log->vertex_count; vertex++) {
                bool counts =
                    seen_after_bounce ? vertex->is_shiny && vertex->non_delta_count > 0 : vertex->is_non_delta;
                total += counts ? minf(vertex->throughput, 1) : 0;
                if (total > next) {
                    next += step;
                    add_seed(seeder,
                             (Seed){vertex->position, minf(vertex->width * pixels_across, vertex->travelled) / 8},
                             !seen_after_bounce);
                }
            }
        }
        next = step = fmax(total / SEEDS, 1e-3);
        total = 0;
    }
}

typedef struct Caster {
    const Instance *instance;
    const Geometry *geometry;
    double size;
    double start; // the sum of those before
} Caster;

static float triangle_area(const Mesh *mesh, uint32_t triangle) {
    Vec3 corners[3];
    mesh_corners(mesh, triangle, corners);
    return 0.5f * vec3_length_wide(vec3_cross(corners[1] - corners[0], corners[2] - corners[0]));
}

// About the root of its area, so that a glass on the shore of a sea is not lost.
static double size_of(const Instance *instance, const Geometry *geometry) {
    double size = 0;
    if (geometry->kind == GEOMETRY_MESH) {
        uint32_t count = geometry->mesh->triangle_count, step = count / AREA_SAMPLES + 1;
        for (uint32_t i = 0; i < count; i += step) {
            size += (double)triangle_area(geometry->mesh, i) * step;
        }
        size = sqrt(size);
    } else {
        size = (geometry->kind == GEOMETRY_SPHERE ? 3.5 * geometry->radius : OCEAN_TILES * geometry->field->tile) *
               cbrtf(fabsf(transform_determinant(&geometry->to_object)));
    }
    size *= cbrtf(fabsf(transform_determinant(&instance->to_world)));
    return size < INFINITY ? size : 0;
}

// In the world. On a mesh, triangles are alike whatever their area.
static Vec3 point_on(const Caster *caster, Vec3 focus, Vec4 u) {
    const Geometry *geometry = caster->geometry;
    Vec3 point;
    if (geometry->kind == GEOMETRY_MESH) {
        Vec3 corners[3];
        mesh_corners(geometry->mesh, (uint32_t)((double)u[2] * geometry->mesh->triangle_count), corners);
        Vec2 weights = warp_triangle(u[0], u[1]);
        point = corners[0] + weights.x * (corners[1] - corners[0]) + weights.y * (corners[2] - corners[0]);
    } else if (geometry->kind == GEOMETRY_SPHERE) {
        point = transform_point(&geometry->to_object, warp_sphere(u[0], u[1]) * geometry->radius);
    } else {
        point = transform_point(&geometry->to_shape, focus) + (u - 0.5f) * (OCEAN_TILES * geometry->field->tile);
        point = transform_point(&geometry->to_object, point * vec3(1, 0, 1));
    }
    return transform_point(&caster->instance->to_world, point);
}

static void seed_casters(Seeder *seeder, Vec3 focus) {
    const Aggregate *aggregate = &seeder->scene->aggregate;
    ARRAY(Caster) casters = {0};
    double total = 0;
    for (const Instance *instance = aggregate->instances; instance < aggregate->instances + aggregate->instance_count;
         instance++) {
        const Object *object = &aggregate->objects[instance->object];
        for (const Geometry *geometry = object->geometries; geometry < object->geometries + object->geometry_count;
             geometry++) {
            double size =
                appearance_of(geometry)->material->is_shiny && !geometry->curves ? size_of(instance, geometry) : 0;
            if (size > 0) {
                ARRAY_PUSH(seeder->arena, &casters, (Caster){instance, geometry, size, total});
                total += size;
            }
        }
    }
    for (int i = 0; i < SEEDS && casters.count > 0; i++) {
        double place = total * (i + 0.5) / SEEDS;
        const Caster *caster = casters.items + SEARCH_LAST(k, 0, casters.count - 1, casters.items[k].start <= place);
        float size = (float)(caster->size / sqrt(1 + caster->size / total * SEEDS));
        add_seed(seeder, (Seed){point_on(caster, focus, rng_vec4(&seeder->rng)), size}, false);
    }
}

GuideMarks seeds_find(const Scene *scene, const Charts *charts, Vec3 focus, const Survey *survey, Arena *arena) {
    Seeder seeder = {scene, charts, .rng = rng_seeded(scene->settings.seed, SEEDS), .arena = arena};
    seed_casters(&seeder, focus);
    if (survey) {
        seed_vertices(&seeder, survey, false);
        seed_vertices(&seeder, survey, true);
    }
    return seeder.marks;
}

bool seeds_have_specular(const Scene *scene, const Survey *survey) {
    bool stays_under_sea = true;
    for (const TrainingLog *log = survey->logs; log < survey->logs + SURVEY_BATCHES; log++) {
        for (int i = 0; i < log->vertex_count; i++) {
            stays_under_sea &= log->vertices[i].is_sheltered || !log->vertices[i].is_non_delta;
        }
    }
    const Aggregate *aggregate = &scene->aggregate;
    for (const Object *object = aggregate->objects; object < aggregate->objects + aggregate->object_count; object++) {
        for (uint32_t i = 0; i < object->geometry_count; i++) {
            const Geometry *geometry = &object->geometries[i];
            if ((appearance_of(geometry)->material->lobes & LOBE_SPECULAR) &&
                !(stays_under_sea && lights_refract_at(scene->lights, geometry))) {
                return true;
            }
        }
    }
    return false;
}
