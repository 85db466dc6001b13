// Traces the guides tile by tile: a fixed grid of probes, the edges between neighbours, then each pixel's points.
#include "gbuffer/probe.h"

#include <omp.h>

typedef struct Tile {
    int x0, y0, x1, y1;
    ARRAY(GuideEdge) edges;
    ARRAY(GuidePoint) others; // the points after each pixel's first; `next` counts within these, from 1
} Tile;

typedef struct TileJob {
    const GuideTracer *tracer;
    Guides *guides;
    Tile *tile;
    ProbeGrid *grid;
    Arena *scratch;
} TileJob;

// The grid starts one sample before the tile.
static Vec2 sample_raster(const Tile *tile, int i, int j) {
    return (Vec2){tile->x0 + (i - 0.5f) / GUIDE_GRID, tile->y0 + (j - 0.5f) / GUIDE_GRID};
}

static void keep_edges(const TileJob *job, int i, int j) {
    int columns = GUIDE_GRID * job->guides->width;
    int column = GUIDE_GRID * job->tile->x0 + i - 1;
    int row = GUIDE_GRID * job->tile->y0 + j - 1;
    for (int is_down = 0; is_down < 2; is_down++) {
        Link link = job->grid->links[j][i][is_down];
        if (link.has_edge && column + !is_down < columns && row + is_down < GUIDE_GRID * job->guides->height) {
            link.edge.link = 2 * ((uint32_t)row * columns + column) + is_down;
            ARRAY_PUSH(job->scratch, &job->tile->edges, link.edge);
        }
    }
}

// Whether an edge passes nearer to this probe than to a neighbour.
static bool is_beside_edge(const ProbeGrid *grid, int i, int j) {
    const Link *links[] = {&grid->links[j][i][0], &grid->links[j][i][1], &grid->links[j][i - 1][0],
                           &grid->links[j - 1][i][1]};
    for (size_t k = 0; k < COUNT_OF(links); k++) {
        if (link_has_line(links[k]) && (links[k]->edge.along < 0.5f) == (k < 2)) {
            return true;
        }
    }
    return false;
}

static void sum_pixel(const TileJob *job, int x, int y) {
    Tile *tile = job->tile;
    const Probe *probes[PIXEL_PROBES];
    bool has_edge = false;
    for (int k = 0; k < PIXEL_PROBES; k++) {
        int i = 1 + GUIDE_GRID * (x - tile->x0) + k % GUIDE_GRID;
        int j = 1 + GUIDE_GRID * (y - tile->y0) + k / GUIDE_GRID;
        probes[k] = &job->grid->probes[j][i];
        has_edge |= is_beside_edge(job->grid, i, j);
    }
    GuidePoint points[PIXEL_POINTS];
    int count = guide_pixel_points(job->tracer, x, y, probes, has_edge, points);
    for (int k = 0; k + 1 < count; k++) {
        points[k].next = tile->others.count + k + 1;
    }
    job->guides->points[(size_t)y * job->guides->width + x] = points[0];
    for (int k = 1; k < count; k++) {
        ARRAY_PUSH(job->scratch, &tile->others, points[k]);
    }
}

static bool trace_tile(void *data) {
    const TileJob *job = data;
    const Tile *tile = job->tile;
    ProbeGrid *grid = job->grid;
    grid->columns = GUIDE_GRID * (tile->x1 - tile->x0) + 2;
    grid->rows = GUIDE_GRID * (tile->y1 - tile->y0) + 2;
    for (int j = 0; j < grid->rows; j++) {
        for (int i = 0; i < grid->columns; i++) {
            probe_trace(job->tracer, sample_raster(tile, i, j), true, &grid->probes[j][i]);
        }
    }
    if (job->tracer->window.parts & GUIDES_EDGES) {
        guide_find_links(job->tracer, grid);
    }
    for (int j = 1; j < grid->rows - 1; j++) {
        for (int i = 1; i < grid->columns - 1; i++) {
            keep_edges(job, i, j);
        }
    }
    for (int y = tile->y0; y < tile->y1; y++) {
        for (int x = tile->x0; x < tile->x1; x++) {
            sum_pixel(job, x, y);
        }
    }
    return true;
}

static void renumber(GuidePoint *point, size_t first_other) {
    if (point->next) {
        point->next += first_other - 1;
    }
}

// In the tiles' order, whichever thread traced them.
static void gather_tiles(const Tile *tiles, int tile_count, Guides *guides, Arena *arena) {
    size_t edge_count = 0;
    size_t point_count = guides->point_count;
    for (int i = 0; i < tile_count; i++) {
        edge_count += tiles[i].edges.count;
        point_count += tiles[i].others.count;
    }
    guides->edges = ARENA_ARRAY(arena, GuideEdge, edge_count);
    guides->points =
        arena_resize(arena, guides->points, guides->point_count * sizeof(GuidePoint), point_count * sizeof(GuidePoint));
    for (const Tile *tile = tiles; tile < tiles + tile_count; tile++) {
        size_t first_other = guides->point_count;
        for (int y = tile->y0; y < tile->y1; y++) {
            for (int x = tile->x0; x < tile->x1; x++) {
                renumber(&guides->points[(size_t)y * guides->width + x], first_other);
            }
        }
        for (size_t i = 0; i < tile->others.count; i++) {
            guides->points[guides->point_count] = tile->others.items[i];
            renumber(&guides->points[guides->point_count++], first_other);
        }
        for (size_t i = 0; i < tile->edges.count; i++) {
            guides->edges[guides->edge_count++] = tile->edges.items[i];
        }
    }
}

static bool trace_tiles(const GuideTracer *tracer, Guides *guides, Arena *arena, Arena *scratch, Diag *diag) {
    int across = (guides->width + TILE - 1) / TILE;
    int tile_count = across * ((guides->height + TILE - 1) / TILE);
    Tile *tiles = ARENA_ARRAY(scratch, Tile, tile_count);
    ProbeGrid *grids = ARENA_ARRAY(scratch, ProbeGrid, omp_get_max_threads());
    bool ok = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : ok)
    for (int i = 0; i < tile_count; i++) {
        geometry_prepare_thread();
        int x0 = i % across * TILE;
        int y0 = i / across * TILE;
        tiles[i] = (Tile){x0, y0, MIN(x0 + TILE, guides->width), MIN(y0 + TILE, guides->height)};
        TileJob job = {tracer, guides, &tiles[i], &grids[omp_get_thread_num()], scratch};
        ok = ok && !halt_is_due(tracer->window.halt) && memory_guard(diag, "tracing the guides", trace_tile, &job);
    }
    if (ok) {
        gather_tiles(tiles, tile_count, guides, arena);
    }
    return ok;
}

bool gbuffer_trace(const Scene *scene, GuideWindow window, Arena *arena, Diag *diag, Guides *guides) {
    size_t area = (size_t)window.width * window.height;
    if (area > LIMIT_GUIDE_PIXELS) {
        return diag_error(diag, NO_PLACE, "styles and guides take at most %d pixels, but the picture is %d x %d",
                          LIMIT_GUIDE_PIXELS, window.width, window.height);
    }
    Transform camera = motion_at(&scene->settings.view.camera_to_world, scene->time);
    *guides = (Guides){
        .width = window.width,
        .height = window.height,
        .points = ARENA_ARRAY(arena, GuidePoint, area),
        .point_count = area,
        .origin = camera.origin,
        .camera = {vec3_normalize(camera.x), vec3_normalize(camera.y), vec3_normalize(camera.z)},
    };
    Arena *scratch = arena_create(arena);
    GuideTracer tracer = {scene,
                          window,
                          camera.origin,
                          guide_list_geometries(scene, guides, arena, scratch),
                          probe_steady_aggregate(scene, scratch),
                          window.parts & GUIDES_RELIEF ? ARENA_ARRAY(scratch, Sighting, area) : NULL};
    gbuffer_flatten_textures(scene, false, scratch);
    bool ok = trace_tiles(&tracer, guides, arena, scratch, diag);
    if (ok && window.parts & GUIDES_SHADOWS) {
        guide_trace_shadow_map(&tracer, guides, arena, scratch);
    }
    if (ok && window.parts & GUIDES_RELIEF) {
        guide_trace_relief(&tracer, guides, arena, scratch);
        ok = !halt_is_due(window.halt);
    }
    guides->origin += scene->settings.origin;
    arena_destroy(scratch);
    return ok;
}
