#include "npr/trace/tables.h"

enum { LIST_WIDTH = 1024 };

static const Field POINT_FIELDS[] = {
    {"position", "XYZ", offsetof(GuidePoint, position), EXR_FLOAT, 14},
    {"carry", "XYZ", offsetof(GuidePoint, carry), EXR_FLOAT, 15},
    {"normal", "XYZ", offsetof(GuidePoint, normal), EXR_HALF, 10},
    {"bumped", "XYZ", offsetof(GuidePoint, bumped), EXR_HALF, 10},
    {"view", "XYZ", offsetof(GuidePoint, view), EXR_HALF, 10},
    {"albedo", "RGB", offsetof(GuidePoint, albedo), EXR_HALF, 7},
    {"filtered", "RGB", offsetof(GuidePoint, filtered), EXR_HALF, 7},
    {"throughput", "RGB", offsetof(GuidePoint, throughput), EXR_HALF, 7},
    {"coverage", NULL, offsetof(GuidePoint, coverage), EXR_HALF, 10},
    {"depth", NULL, offsetof(GuidePoint, depth), EXR_FLOAT, 10},
    {"footprint", NULL, offsetof(GuidePoint, footprint), EXR_FLOAT, 7},
    {"sunlit", NULL, offsetof(GuidePoint, sunlit), EXR_HALF, 5, .since = 2},
    {"material", NULL, offsetof(GuidePoint, material), EXR_UINT},
    {"via", NULL, offsetof(GuidePoint, via), EXR_UINT},
    {"object", NULL, offsetof(GuidePoint, object), EXR_UINT},
    {"next", NULL, offsetof(GuidePoint, next), EXR_UINT},
    {0},
};

static const Field EDGE_FIELDS[] = {
    {"link", NULL, offsetof(GuideEdge, link), EXR_UINT},
    {"flags", NULL, offsetof(GuideEdge, flags), EXR_UINT},
    {"material", NULL, offsetof(GuideEdge, material), EXR_UINT},
    {"owner", NULL, offsetof(GuideEdge, owner), EXR_UINT},
    {"along", NULL, offsetof(GuideEdge, along), EXR_HALF, 6},
    {"depth", NULL, offsetof(GuideEdge, depth), EXR_FLOAT, 7},
    {"weight", NULL, offsetof(GuideEdge, weight), EXR_HALF, 5},
    {"gap", NULL, offsetof(GuideEdge, gap), EXR_HALF, 4},
    {"angle", NULL, offsetof(GuideEdge, angle), EXR_HALF, 6},
    {"facet_angle", NULL, offsetof(GuideEdge, facet_angle), EXR_HALF, 6},
    {0},
};

static const Field RELIEF_FIELDS[] = {
    {"turn1", "XY", offsetof(Relief, turns[0]), EXR_HALF, 6},
    {"turn2", "XY", offsetof(Relief, turns[1]), EXR_HALF, 6},
    {"turn3", "XY", offsetof(Relief, turns[2]), EXR_HALF, 6},
    {"turn4", "XY", offsetof(Relief, turns[3]), EXR_HALF, 6},
    {0},
};

static const Field LINE_FIELDS[] = {
    {"pixel", NULL, offsetof(GuideLinePoint, pixel), EXR_UINT},
    {"flags", NULL, offsetof(GuideLinePoint, flags), EXR_UINT},
    {"offset", "XY", offsetof(GuideLinePoint, offset), EXR_HALF, 4},
    {"strength", NULL, offsetof(GuideLinePoint, strength), EXR_HALF, 5},
    {"width", NULL, offsetof(GuideLinePoint, width), EXR_HALF, 4},
    {0},
};

static const Field LIGHT_FIELDS[] = {
    {"color", "RGB", 0, EXR_HALF, 8}, {"caustic", NULL, 3 * sizeof(float), EXR_HALF, 6, .since = 2}, {0}};
static const Field COLOR_FIELDS[] = {{"color", "RGB", 0, EXR_HALF, 8}, {0}};
static const Field DEPTH_FIELDS[] = {{"depth", NULL, 0, EXR_FLOAT, 12}, {0}};

void guided_list_tables(const GuidedPicture *guided, Table tables[TABLES]) {
    const Guides *guides = &guided->guides;
    const ShadowMap *map = &guides->shadow_map;
    size_t area = (size_t)guides->width * guides->height;
    size_t developed = guided->light ? area : 0;
    size_t texels = (size_t)map->side * map->side;
    Table all[TABLES] = {
        {"guides", GUIDES_SURFACES, POINT_FIELDS, guides->points, sizeof(GuidePoint), area, guides->width},
        {"guides.more", GUIDES_SURFACES, POINT_FIELDS, guides->points + area, sizeof(GuidePoint),
         guides->point_count - area, LIST_WIDTH},
        {"guides.edges", GUIDES_EDGES, EDGE_FIELDS, guides->edges, sizeof(GuideEdge), guides->edge_count, LIST_WIDTH},
        {"guides.light", GUIDES_SURFACES, LIGHT_FIELDS, guided->light, sizeof(Vec3), developed, guides->width},
        {"guides.haze", GUIDES_SURFACES, COLOR_FIELDS, guided->haze, sizeof(Vec3), developed, guides->width},
        {"guides.models", GUIDES_SHADOWS, DEPTH_FIELDS, map->model, sizeof(float), texels, map->side},
        {"guides.stoppers", GUIDES_SHADOWS, DEPTH_FIELDS, map->stopper, sizeof(float), texels, map->side},
        {"guides.unders", GUIDES_SHADOWS, DEPTH_FIELDS, map->under, sizeof(float), texels, map->side, .since = 2},
        {"guides.relief", GUIDES_RELIEF, RELIEF_FIELDS, guides->relief, sizeof(Relief), guides->relief ? area : 0,
         guides->width, .since = 2},
        {"guides.lines", GUIDES_INNER_LINES, LINE_FIELDS, guides->inner_lines, sizeof(GuideLinePoint),
         guides->inner_count, LIST_WIDTH, .since = 2},
        {"guides.color", GUIDES_SURFACES, COLOR_FIELDS, guided->color.pixels, 3 * sizeof(float),
         guided->is_meter ? area : 0, guides->width, .since = 2},
    };
    memcpy(tables, all, sizeof all);
}

void guided_round(GuidedPicture *guided) {
    Table tables[TABLES];
    guided_list_tables(guided, tables);
    for (const Table *table = tables; table < tables + TABLES; table++) {
#pragma omp parallel for
        for (size_t i = 0; i < table->count; i++) {
            for (const Field *field = table->fields; field->name; field++) {
                float *values = (float *)field_at(table, i, field, 0);
                for (int k = 0; field->type != EXR_UINT && k < component_count(field); k++) {
                    values[k] = round_value(values[k], *field);
                }
            }
        }
    }
}
