// Finds edges with rays, so it needs no adjacency and works in mirrors. Two neighbouring probes that differ are
// bisected: differences that come from curvature or a grazing slope shrink with the interval, and real edges stay.
#include "gbuffer/probe.h"

enum {
    BISECTIONS = 5,
    LOW_POLYGON_TRIANGLES = 2000,
};

static const float LEAST_FOLD_COSINE = 0.98481f; // of 10 degrees
static const float LEAST_STEP = 0.25f;           // off the other probe's plane, in pixel widths
static const float LEAST_TRIANGLE = 4;           // in pixels across; the edges of smaller ones would fill the surface
static const float FAR_GAP = 100;
static const float OBJECT_GAP = 3;     // added between two objects, which have an outline however close they are
static const float OTHER_THING = 1e6f; // a contrast above any other

// Curved mirrors and waves shrink what is seen in them. Its lines fade between these factors.
static const float CLEAR_SHRINKING = 3, MOST_SHRINKING = 10;

typedef struct Contrast {
    float size; // an edge may lie between the probes if this is above 1
    int stop;   // the first at which they differ
    float shrinking;
    float depth; // of the nearer of two different things
} Contrast;

static bool is_same_object(const Stop *a, const Stop *b) {
    return a->geometry == b->geometry && (!a->geometry || a->hit.instance == b->hit.instance);
}

static bool is_low_polygon(const Geometry *geometry) {
    return geometry->kind == GEOMETRY_MESH && geometry->mesh->triangle_count <= LOW_POLYGON_TRIANGLES;
}

static float angle_degrees(Vec3 a, Vec3 b) {
    return degrees(atan2f(vec3_length(vec3_cross(a, b)), vec3_dot(a, b)));
}

// How far either point is off the other's plane, as a multiple of the least that counts.
static float step_size(const Stop *a, const Stop *b, float shrinking) {
    Vec3 between = b->position - a->position;
    float off_plane = maxf(fabsf(vec3_dot(between, a->geom_normal)), fabsf(vec3_dot(between, b->geom_normal)));
    return off_plane / (LEAST_STEP * shrinking * minf(a->footprint, b->footprint) + a->offset + b->offset);
}

// How much faster the two rays part than they would without any mirror or lens.
static float shrinking_between(const Stop *a, const Stop *b, float pixels_apart) {
    const Stop *near = a->depth < b->depth ? a : b;
    Vec3 apart = b->origin - a->origin + (b->direction - a->direction) * near->hit.distance;
    apart -= near->direction * vec3_dot(apart, near->direction);
    return maxf(vec3_length(apart) / (pixels_apart * near->footprint), 1);
}

static Contrast compare(const Probe *first, const Probe *second) {
    float pixels_apart = second->raster.x - first->raster.x + second->raster.y - first->raster.y;
    for (int i = 0; i < MIN(first->count, second->count); i++) {
        const Stop *a = &first->stops[i];
        const Stop *b = &second->stops[i];
        if (!a->geometry && !b->geometry) {
            break;
        }
        float shrinking = i == 0 ? 1 : shrinking_between(a, b, pixels_apart);
        if (shrinking > MOST_SHRINKING) {
            break;
        }
        bool same_way_on = a->transmitted == b->transmitted && (i + 1 < first->count) == (i + 1 < second->count);
        if (!is_same_object(a, b) || !same_way_on) {
            return (Contrast){OTHER_THING * (PROBE_STOPS - i), i, shrinking, minf(a->depth, b->depth)};
        }
        float cosine = vec3_dot(a->normal, b->normal);
        if (is_low_polygon(a->geometry)) {
            cosine = minf(cosine, vec3_dot(a->geom_normal, b->geom_normal));
        }
        float size = maxf(safe_sqrt((1 - cosine) / (1 - LEAST_FOLD_COSINE)), step_size(a, b, shrinking));
        if (size > 1) {
            return (Contrast){minf(size, OTHER_THING / 2), i, shrinking};
        }
    }
    return (Contrast){0};
}

static const char *part_name(const GuideTracer *tracer, const Stop *stop) {
    const char *own = appearance_of(stop->geometry)->name, *outer = tracer->steady->instances[stop->hit.instance].name;
    return own ? own : outer ? outer : "";
}

static bool same_name(const GuideTracer *tracer, const Stop *a, const Stop *b) {
    return is_same_object(a, b) || strcmp(part_name(tracer, a), part_name(tracer, b)) == 0;
}

// Of two stops that touch.
static void classify_meeting(const GuideTracer *tracer, const Stop *a, const Stop *b, GuideEdge *edge) {
    const GuideGeometry *geometry_a = tracer_geometry(tracer, a);
    const GuideGeometry *geometry_b = tracer_geometry(tracer, b);
    edge->owner = geometry_a->is_model == geometry_b->is_model ? geometry_b->material > geometry_a->material
                                                               : geometry_b->is_model;
    edge->angle = angle_degrees(a->normal, b->normal);
    if (is_low_polygon(a->geometry) && is_low_polygon(b->geometry)) {
        edge->facet_angle = angle_degrees(a->geom_normal, b->geom_normal);
    }
    if (appearance_of(a->geometry)->material != appearance_of(b->geometry)->material || !same_name(tracer, a, b)) {
        edge->flags |= EDGE_BORDER;
    }
    bool is_one_surface = is_same_object(a, b) || (geometry_a->is_wall && geometry_b->is_wall);
    if (cosf(radians(maxf(edge->angle, edge->facet_angle))) < LEAST_FOLD_COSINE) {
        edge->flags |= is_one_surface ? EDGE_CREASE : EDGE_CONTACT;
    }
    if (!edge->flags && is_same_object(a, b) && a->transmitted != b->transmitted) {
        edge->flags = EDGE_RIM;
    } else if (a->geometry->kind == GEOMETRY_MESH) {
        edge->flags |= EDGE_MESH;
    }
}

static void classify(const GuideTracer *tracer, const Stop *a, const Stop *b, float shrinking, GuideEdge *edge) {
    if (a->geometry && b->geometry && step_size(a, b, shrinking) <= 1) {
        classify_meeting(tracer, a, b, edge);
        return;
    }
    edge->flags = EDGE_SILHOUETTE;
    edge->owner = b->depth < a->depth;
    edge->gap = FAR_GAP;
    if (a->geometry && b->geometry) {
        // By height and not depth: a ripple in sand hides a long stretch of it, but deserves no outline.
        const Stop *near = edge->owner ? b : a;
        const Stop *far = edge->owner ? a : b;
        float height =
            fabsf(vec3_dot(near->position - far->position, far->geom_normal)) / (near->footprint * shrinking);
        edge->gap = minf(height + (is_same_object(a, b) ? 0 : OBJECT_GAP), FAR_GAP);
    }
}

static bool is_in_waves(const Probe *probe, int stop) {
    for (int i = 0; i < stop; i++) {
        if (probe->stops[i].geometry->kind == GEOMETRY_HEIGHT_FIELD && !probe->stops[i].transmitted) {
            return true;
        }
    }
    return false;
}

// Where the way from a point in a triangle to `beyond` leaves it, from 0 to 1.
static float leaving_fraction(const Vec3 corners[3], Vec3 normal, Vec3 inside, Vec3 beyond) {
    float fraction = 1;
    for (int i = 0; i < 3; i++) {
        Vec3 inward = vec3_cross(normal, corners[(i + 1) % 3] - corners[i]);
        float from = vec3_dot(inside - corners[i], inward);
        float to = vec3_dot(beyond - corners[i], inward);
        if (to < 0 && from > to) {
            fraction = minf(fraction, from / (from - to));
        }
    }
    return saturate(fraction);
}

// Between two triangles of a smooth surface, which takes no rays.
static bool find_mesh_edge(const GuideTracer *tracer, const Probe *first, const Probe *second, GuideEdge *edge) {
    const Stop *a = probe_end(first);
    const Stop *b = probe_end(second);
    if (!a->geometry || a->geometry->kind != GEOMETRY_MESH || !is_same_object(a, b) ||
        a->hit.primitive == b->hit.primitive || first->count != second->count) {
        return false;
    }
    if (is_in_waves(first, first->count - 1) ||
        (first->count > 1 && shrinking_between(a, b, 1.0f / GUIDE_GRID) > CLEAR_SHRINKING)) {
        return false;
    }
    Vec3 corners[3];
    aggregate_triangle(&tracer->scene->aggregate, &a->hit, tracer->scene->time, corners);
    Vec3 normal = vec3_cross(corners[1] - corners[0], corners[2] - corners[0]);
    float seen_pixels = sqrtf(fabsf(vec3_dot(normal, a->direction))) / a->footprint;
    *edge = (GuideEdge){
        .flags = EDGE_MESH,
        .material = tracer_geometry(tracer, a)->material,
        .along = leaving_fraction(corners, normal, a->position, b->position),
        .depth = a->depth,
        .weight = a->weight * smoothstep(LEAST_TRIANGLE, 2 * LEAST_TRIANGLE, seen_pixels),
    };
    return seen_pixels > LEAST_TRIANGLE;
}

static Vec2 raster_between(const Probe *first, const Probe *second, float along) {
    return (Vec2){lerp(first->raster.x, second->raster.x, along), lerp(first->raster.y, second->raster.y, along)};
}

bool guide_find_edge(const GuideTracer *tracer, const Probe *first, const Probe *second, GuideEdge *edge) {
    Probe middles[BISECTIONS];
    const Probe *ends[2] = {first, second};
    Contrast contrast = compare(first, second);
    float along = 0.5f;
    float reach = 0.25f;
    for (int i = 0; i < BISECTIONS && contrast.size > 1; i++, reach /= 2) {
        probe_trace(tracer, raster_between(first, second, along), false, &middles[i]);
        Contrast before = compare(ends[0], &middles[i]);
        Contrast after = compare(&middles[i], ends[1]);
        // Of two outlines the nearer wins, or it would break up in front of a thicket.
        bool is_before = before.size == after.size ? before.depth <= after.depth : before.size > after.size;
        contrast = is_before ? before : after;
        ends[is_before] = &middles[i];
        along += is_before ? -reach : reach;
    }
    if (!(contrast.size > 1)) {
        return find_mesh_edge(tracer, first, second, edge);
    }
    *edge = (GuideEdge){.along = along};
    classify(tracer, &ends[0]->stops[contrast.stop], &ends[1]->stops[contrast.stop], contrast.shrinking, edge);
    const Stop *owner = &ends[edge->owner]->stops[contrast.stop];
    edge->material = tracer_geometry(tracer, owner)->material;
    edge->depth = owner->depth;

    // Only the two outer probes have measured the haze.
    const Probe *outer = edge->owner ? second : first;
    const Stop *hazy = &outer->stops[MIN(contrast.stop, outer->count - 1)];
    edge->weight = (hazy->geometry ? hazy : owner)->weight;
    edge->weight *= 1 - smoothstep(CLEAR_SHRINKING, MOST_SHRINKING, contrast.shrinking);
    if (!edge->flags) {
        return false;
    }
    edge->flags |= is_in_waves(ends[0], contrast.stop) ? EDGE_IN_WAVES : 0;
    return true;
}

bool guide_spans_seam(const Probe *before, const Probe *middle, const Probe *after) {
    const Stop *left = &before->stops[0];
    const Stop *right = &after->stops[0];
    if (!left->geometry || !is_same_object(left, right) || step_size(left, right, 1) > 2) {
        return false;
    }
    // What stands in front, such as a blade of grass, is no seam.
    return middle->stops[0].depth > minf(left->depth, right->depth) - left->footprint;
}

bool guide_search_seam(const GuideTracer *tracer, const Probe *first, const Probe *second, GuideEdge *edge) {
    static const float TRIALS[] = {0.5f, 0.25f, 0.75f, 0.375f, 0.625f, 0.125f, 0.875f};
    const Stop *start = &first->stops[0];
    if (!start->geometry ||
        (is_same_object(start, &second->stops[0]) && start->hit.primitive == second->stops[0].hit.primitive)) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(TRIALS); i++) {
        Probe trial;
        probe_trace(tracer, raster_between(first, second, TRIALS[i]), true, &trial);
        if (guide_find_edge(tracer, first, &trial, edge) && edge->flags != EDGE_MESH) {
            edge->along *= TRIALS[i];
            return true;
        }
    }
    return false;
}
