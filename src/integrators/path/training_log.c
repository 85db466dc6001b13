#include "integrators/path/training_log.h"

#include "integrators/path/tracer.h"

void training_log_vertex(TrainingLog *log, const Vertex *vertex) {
    const Path *path = vertex->path;
    Mask is_shiny = vertex->medium ? NO_LANES : vnot(vertex->bsdf.scattering.is_matte);
    Float3 lift = vertex->medium ? ZERO3 : mul3(vertex->surface->geom_normal, vertex->surface->offset);
    FOR_LANES (i, vertex->active) {
        if (log->vertex_count < MOST_LOGGED) {
            log->vertices[log->vertex_count++] = (LoggedVertex){lane3(vertex->context.position, i),
                                                                lane3(vertex->context.normal, i),
                                                                lane3(lift, i),
                                                                vec3_mean(vec3_abs(lane3(path->throughput, i))),
                                                                LANE(path->travelled, i),
                                                                LANE(path->width, i),
                                                                LANE(path->sample, i),
                                                                LANE(path->region, i),
                                                                LANE(path->non_delta_count, i),
                                                                LANE(vertex->is_non_delta, i) != 0,
                                                                LANE(is_shiny, i) != 0,
                                                                LANE(vertex->context.is_sheltered, i) != 0};
        }
    }
}
