// Paints the value of one node of a program on the surfaces that have its material.
#include "live/state.h"

#include "gbuffer/sight.h"
#include "shaderlang/texture.h"

typedef struct Probe {
    Live *live;
    Load load;
    const Shader *shader;
    const Material *material;
    bool is_vector;
} Probe;

// Nodes are numbered within one world.
bool probe_is_wished(const Live *live) {
    return json_number(json_get(live->wishes, "probe"), "world", 0, UINT32_MAX, 0) == live->world->number;
}

static bool compile(void *data) {
    Probe *probe = data;
    const cJSON *wish = json_get(probe->live->wishes, "probe");
    Node node = (Node)json_number(wish, "node", 0, UINT32_MAX, 0);
    Picked picked;
    if (!map_get(&probe->live->world->shown_nodes, arena_format(probe->load.arena, "%u", node)) ||
        !surface_find(probe->live->world->scene, json_get(wish, "ray"), &picked)) {
        return false;
    }
    probe->material = appearance_of(picked.surface.geometry)->material;
    probe->is_vector = graph_is_vector(probe->load.graph, node);
    return (probe->shader = shader_compile(&probe->load, &node, 1, NO_PLACE)) && texture_load_images(&probe->load);
}

// A scalar is grey, or red if it is negative. All other surfaces are dim blue clay.
static Vec3 color_at(const Probe *probe, const Scene *scene, Vec2 raster) {
    const Vec3 clay = {0.02f, 0.028f, 0.042f}, negative = {1, 0.1f, 0.05f};
    CameraRay shot = camera_ray(scene->camera, raster, (Vec2){0}, 0);
    Hit hit;
    Surface surface;
    if (!sight_find(scene, shot.ray, 0, &hit, &surface)) {
        return 0.2f * clay;
    }
    if (appearance_of(surface.geometry)->material != probe->material) {
        return clay * (0.3f + fabsf(vec3_dot(surface.normal, surface.view)));
    }
    aggregate_surface_detail(&scene->aggregate, &hit, shot.ray.direction, shot.ray.time, &surface);
    surface.footprint = shot.width + shot.spread * vec3_length(surface.position - shot.ray.origin);
    Vec3 value =
        shader_eval(probe->shader, &surface) * exp2f((float)json_number(probe->live->wishes, "exposure", -64, 64, 0));
    return !probe->is_vector && value[0] < 0 ? -value * negative : value;
}

bool probe_show(Live *live, int divisor, Halt halt) {
    Arena *scratch = arena_create(live->sitting->arena);
    Diag silent = diag_silent();
    Probe probe = {
        live, {scratch, &silent, live->world->job.load->finder, live->world->job.load->graph, .cache = live->cache}};
    probe.material = live_with_lock(live, &silent, compile, &probe) ? probe.material : NULL;
    const Scene *scene = sitting_scene(live->sitting, divisor, scratch);
    Image image = image_create(scratch, scene->settings.view.width, scene->settings.view.height, 3);
#pragma omp parallel for schedule(dynamic)
    for (int y = 0; y < image.height; y++) {
        geometry_prepare_thread();
        for (int x = 0; x < image.width && !halt_is_due(halt); x++) {
            vec3_store(image_pixel(&image, x, y), color_at(&probe, scene, (Vec2){(float)x + 0.5f, (float)y + 0.5f}));
        }
    }
    bool is_whole = !halt_is_due(halt);
    if (is_whole) {
        show_image(live, TOPIC_PICTURE, &(Shown){image}, NULL, scratch);
    }
    arena_destroy(scratch);
    return is_whole;
}
