// Measures what facets do to light, while the scene loads.
#include "materials/lobes/coat.h"
#include "materials/lobes/facet_albedo.h"

enum { ETAS = 25, ANISOTROPIES = 6, AZIMUTHS = 9, MOST_DRAWS = 4000000 };

// What differs between the runs of a table's rows.
typedef struct Run {
    FacetKind kind;
    float eta, anisotropy;
    Vec2 azimuth; // of the view, as a unit vector
} Run;

// Columns that are means come out as sums, for `finish` to divide.
static Vec4 measure(const void *data, const Microfacet *round, Vec3 view, FacetDraw draw) {
    const Run *run = data;
    Microfacet facets = microfacet_stretched(round->alpha.x, run->anisotropy);
    view = vec3(view[0] * run->azimuth.x, view[0] * run->azimuth.y, view[2]);
    // The rim of the visible facets is where light is masked, so the draws crowd toward it.
    Vec2 u = facet_numbers(draw, 0);
    float weight = 2 * u.x;
    u.x = 1 - square(u.x);
    if (run->kind == FACETS_GLASS) {
        Parting parting = part_at_facet(&facets, view, u, run->eta);
        float lost = 1 - parting.reflected - parting.refracted;
        float clear = parting.refraction[2] < 0 ? microfacet_unmasked(&facets, view, parting.refraction) : 0;
        return weight * (Vec4){lost, parting.is_total ? lost : 1 - clear, parting.refracted};
    }
    Vec3 half = microfacet_sample_normal(&facets, view, u.x, u.y), reflection = vec3_reflect(view, half);
    float kept = reflection[2] > 0 ? microfacet_unmasked(&facets, view, reflection) : 0;
    if (run->kind == FACETS_WHITE) {
        float drop = maxf(view[2] - reflection[2], 0);
        return weight * (Vec4){1 - kept, kept * drop, kept * drop * drop};
    }
    float cosine = maxf(vec3_dot(view, half), 0);
    return weight * kept * (Vec4){fresnel_dielectric(cosine, run->eta), 1, cosine, cosine * cosine};
}

static void finish(FacetKind kind, Vec4 *sums) {
    *sums = vec3_max(*sums, vec3_splat(0));
    float count = maxf((*sums)[1], 1e-12f);
    if (kind == FACETS_WHITE) {
        WHITE_DROP(*sums) /= count;
        WHITE_LOWER(*sums) /= maxf(WHITE_DROP(*sums), 1e-6f);
    } else if (kind == FACETS_GLOSS) {
        GLOSS_COSINE(*sums) /= count;
        GLOSS_SPREAD(*sums) = safe_sqrt(GLOSS_SPREAD(*sums) / count - square(GLOSS_COSINE(*sums)));
    }
}

static Run run_at(const FacetTable *table, FacetKind kind, FacetRange range, int index) {
    float angle = 0.5f * PI * (float)(index % table->azimuths) / (AZIMUTHS - 1);
    int anisotropy = index / table->azimuths % table->anisotropies, eta = index / table->azimuths / table->anisotropies;
    float root = FACET_ETA_REACH * (2 * (float)eta / (ETAS - 1) - 1), amplitude = root * fabsf(root);
    return (Run){kind,
                 range.eta == VARIES ? (1 + amplitude) / (1 - amplitude) : range.eta,
                 range.anisotropy == VARIES ? (float)anisotropy / (ANISOTROPIES - 1) : range.anisotropy,
                 {cosf(angle), sinf(angle)}};
}

static void average_azimuths(const FacetTable *table, AlbedoRow *first) {
    size_t stride = table->widths.row_count;
    Vec4 mean = {0};
    for (int i = 0; i < AZIMUTHS; i++) {
        mean += first[i * stride].mean * ((i == 0 || i == AZIMUTHS - 1 ? 0.5f : 1) / (AZIMUTHS - 1));
    }
    for (int i = 0; i < AZIMUTHS; i++) {
        first[i * stride].mean = mean;
    }
}

// A Fibonacci number, as the lattice needs.
static int draws_for(int row_count) {
    int draws = 610, fewer = 377;
    while (draws > 55 && row_count * ALBEDO_STEPS * draws > MOST_DRAWS) {
        fewer = draws - fewer;
        draws -= fewer;
    }
    return draws;
}

static const FacetTable *create(FacetKind kind, FacetRange range, Arena *arena) {
    FacetTable *table = ARENA_NEW(arena, FacetTable);
    *table = (FacetTable){.widths.row_count = range.width == VARIES ? WIDTH_ROWS : 1,
                          .etas = range.eta == VARIES ? ETAS : 1,
                          .anisotropies = range.anisotropy == VARIES ? ANISOTROPIES : 1,
                          .azimuths = range.anisotropy == 0 ? 1 : AZIMUTHS};
    int widths = table->widths.row_count, count = widths * table->azimuths * table->anisotropies * table->etas;
    AlbedoRow *rows = ARENA_ARRAY(arena, AlbedoRow, count);
    table->widths.rows = rows;
#pragma omp parallel for schedule(dynamic) if (count > 1)
    for (int i = 0; i < count; i++) {
        Run run = run_at(table, kind, range, i / widths);
        albedo_row_fill(&rows[i], albedo_row_width(range.width, i % widths), draws_for(count), measure, &run);
        for (int step = 0; step <= ALBEDO_STEPS; step++) {
            finish(kind, &rows[i].by_cosine[step]);
        }
    }
    for (int i = 0; i < count && table->azimuths > 1; i++) {
        if (i / widths % AZIMUTHS == 0) {
            average_azimuths(table, &rows[i]);
        }
    }
    return table;
}

const FacetTable *facet_table(Load *load, FacetKind kind, FacetRange range) {
    range.eta = kind == FACETS_WHITE ? 1 : range.eta;
    const char *name = arena_format(load->arena, "facets %d %a %a %a", kind, range.width, range.anisotropy, range.eta);
    if (!map_get(&load->tables, name)) {
        map_put(&load->tables, load->arena, name, (void *)create(kind, range, load->arena));
    }
    return map_get(&load->tables, name);
}
