// gbuffer/probe.h: what the guide tracer's files share. Nothing here allocates unless it takes an arena.
#pragma once

#include "gbuffer/gbuffer.h"
#include "math/random.h"

typedef struct GuideGeometry {
    uint32_t material; // in the guides' table
    bool is_wall, is_model;
    bool has_bitmaps;
    float radius;     // in its object's space
    float rest_scale; // from its mesh at rest to that space
} GuideGeometry;

typedef struct GuideTracer {
    const Scene *scene;
    GuideWindow window;
    Vec3 origin;
    const GuideGeometry *const *geometries; // by instance, and then as in its object
    const Aggregate *steady;                // the scene's, with no chance in its cut-outs
    struct Sighting *sightings;             // for each pixel, if the relief is wanted
} GuideTracer;

// A surface that a probe met.
typedef struct Stop {
    const Geometry *geometry; // NULL if the probe left the scene
    Vec3 origin, direction;
    Vec3 position, geom_normal, normal; // the normals face the probe
    Hit hit;
    float depth, footprint, offset;
    float weight;     // the luminance of the throughput up to here
    bool transmitted; // it went on through the surface
} Stop;

enum { PROBE_STOPS = 7 };

// One path from the centre of the lens, through mirrors and windows, to a non-delta surface or the background.
typedef struct Probe {
    Vec2 raster; // within the window
    int count;
    Vec3 throughput;
    Stop stops[PROBE_STOPS];
} Probe;

static inline const Stop *probe_end(const Probe *probe) {
    return &probe->stops[probe->count - 1];
}

// What a pixel's first point lies on.
typedef struct Sighting {
    const Geometry *geometry; // or NULL
    uint32_t instance;
} Sighting;

static inline const GuideGeometry *tracer_geometry(const GuideTracer *tracer, const Stop *stop) {
    static const GuideGeometry nothing = {.material = GUIDE_BACKGROUND};
    return stop->geometry ? &tracer->geometries[stop->hit.instance][stop->hit.geometry] : &nothing;
}

// A copy in which a surface is either there or not.
const Aggregate *probe_steady_aggregate(const Scene *scene, Arena *arena);

// Without `with_haze`, media take nothing from the throughput, which is quicker.
void probe_trace(const GuideTracer *tracer, Vec2 raster, bool with_haze, Probe *probe);

// Fills the guides' table of materials, and returns each geometry's entry.
const GuideGeometry *const *guide_list_geometries(const Scene *scene, Guides *guides, Arena *arena, Arena *scratch);

// Looks for an edge between two neighbouring probes, and fills all of it but the link.
bool guide_find_edge(const GuideTracer *tracer, const Probe *first, const Probe *second, GuideEdge *edge);

// Whether the middle one of three probes in a row has fallen into a narrow gap in one surface.
bool guide_spans_seam(const Probe *before, const Probe *middle, const Probe *after);

// Looks for such a gap between two probes that show no difference.
bool guide_search_seam(const GuideTracer *tracer, const Probe *first, const Probe *second, GuideEdge *edge);

enum {
    TILE = 32,
    TILE_SAMPLES = GUIDE_GRID * TILE + 2, // along a side, with a border of the neighbours' samples
};

// From a probe to the one on its right, or below.
typedef struct LinkPlace {
    int i, j;
    bool is_down;
} LinkPlace;

typedef struct Link {
    GuideEdge edge;
    bool has_edge, was_queued;
} Link;

static inline bool link_has_line(const Link *link) {
    return link->has_edge && link->edge.flags != EDGE_MESH;
}

// One tile's probes: a thread's working space.
typedef struct ProbeGrid {
    int columns, rows;
    Probe probes[TILE_SAMPLES][TILE_SAMPLES];
    Link links[TILE_SAMPLES][TILE_SAMPLES][2];
    LinkPlace queue[2 * TILE_SAMPLES * TILE_SAMPLES];
    int queued;
} ProbeGrid;

// Fills the links from the probes.
void guide_find_links(const GuideTracer *tracer, ProbeGrid *grid);

enum { PIXEL_PROBES = GUIDE_GRID * GUIDE_GRID, PIXEL_POINTS = 3 };

// Sums up pixel (x, y) as points, the largest first, and returns how many.
int guide_pixel_points(const GuideTracer *tracer, int x, int y, const Probe *const probes[PIXEL_PROBES], bool has_edge,
                       GuidePoint points[PIXEL_POINTS]);

// From the tracer's sightings.
void guide_trace_relief(const GuideTracer *tracer, Guides *guides, Arena *arena, Arena *scratch);

// Needs the guides' points and camera.
void guide_trace_shadow_map(const GuideTracer *tracer, Guides *guides, Arena *arena, Arena *scratch);
