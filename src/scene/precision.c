// Refuses a scene whose surfaces cannot be told apart in single precision, where the camera looks.
#include "scene/records.h"
#include "scene/scene.h"

enum { PROBES_ACROSS = 8, PROBES = PROBES_ACROSS * PROBES_ACROSS };

// A ray starts this far off a surface, as a fraction of the depth of the view, before shadows visibly come loose.
static const float MOST_OFFSET = 0.01f;
static const float HARMLESS_OFFSET = 1e-3f; // a camera that touches a surface sees no depth at all

bool scene_check_precision(const Scene *scene, Diag *diag) {
    const View *view = &scene->settings.view;
    float offsets[PROBES];
    int hits = 0;
    float depth = 0;
    for (int i = 0; i < PROBES; i++) {
        int row = i / PROBES_ACROSS;
        Vec2 raster = {((float)(i % PROBES_ACROSS) + 0.5f) * (float)view->width / PROBES_ACROSS,
                       ((float)row + 0.5f) * (float)view->height / PROBES_ACROSS};
        Ray ray = camera_ray(scene->camera, raster, (Vec2){0}, 0).ray;
        Hit hit;
        if (aggregate_intersect_solids(&scene->aggregate, &ray, &hit)) {
            Surface surface;
            aggregate_surface_on_ray(&scene->aggregate, &hit, &ray, &surface);
            offsets[hits++] = surface.offset;
            depth += hit.distance;
        }
    }
    depth /= (float)MAX(hits, 1);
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
