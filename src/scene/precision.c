// Refuses a scene whose surfaces cannot be told apart in single precision, where the camera looks.
#include "scene/records.h"
#include "scene/scene.h"

enum { PROBES_ACROSS = 8, PROBES = PROBES_ACROSS * PROBES_ACROSS };

// A ray starts this far off a surface, as a fraction of the depth of the view, before shadows visibly come loose.
static const float MOST_OFFSET = 0.01f;
static const float HARMLESS_OFFSET = 0.01f; // a camera that touches a surface sees no depth at all

// Areas times distances, and the volumes that photons are gathered from, must fit a float.
static const float LEAST_DEPTH = 1e-10f, MOST_DEPTH = 1e12f;

bool scene_check_precision(const Scene *scene, Diag *diag) {
    const View *view = &scene->settings.view;
    float offsets[PROBES];
    int hits = 0;
    float depth = 0;
    float nearest = INFINITY;
    for (int i = 0; i < PROBES; i++) {
        int row = i / PROBES_ACROSS;
        Vec2 raster = {((float)(i % PROBES_ACROSS) + 0.5f) * (float)view->width / PROBES_ACROSS,
                       ((float)row + 0.5f) * (float)view->height / PROBES_ACROSS};
        Ray ray = camera_ray(scene->camera, raster, (Vec2){0}, 0).ray;
        Hit hit;
        if (aggregate_intersect_solids(&scene->aggregate, &ray, &hit)) {
            Surface surface;
            aggregate_surface_on_ray(&scene->aggregate, &hit, &ray, &surface);
            offsets[hits++] = surface_geometry(&surface)->curves ? 0 : surface.offset; // a curve's is its width
            depth += hit.distance;
            nearest = minf(hit.distance, nearest);
        }
    }
    depth /= (float)MAX(hits, 1);
    bool is_minute = depth < LEAST_DEPTH && bounds_radius(scene->aggregate.bounds) < LEAST_DEPTH;
    // Embree's distances overflow if a triangle is too large.
    if (4 * hits >= PROBES && (is_minute || nearest > MOST_DEPTH || depth == INFINITY)) {
        return diag_error(
            diag, NO_PLACE, "this scene is %.3g units across, and Shoal works from %g to %g; choose another unit",
            vec3_largest(scene->aggregate.bounds.high - scene->aggregate.bounds.low), LEAST_DEPTH, MOST_DEPTH);
    }
    int coarse = 0;
    float worst = 0;
    for (int i = 0; i < hits; i++) {
        coarse += offsets[i] > maxf(MOST_OFFSET * depth, HARMLESS_OFFSET);
        worst = maxf(offsets[i], worst);
    }
    return 4 * coarse < PROBES || diag_error(diag, NO_PLACE,
                                             "the surfaces in view are about %.3g units away, but their coordinates "
                                             "are so large that they can be placed only to within %.3g; cut vast "
                                             "triangles into smaller ones, or move the scene nearer to the origin",
                                             depth, worst);
}
