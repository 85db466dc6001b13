// The saved trace. One table for each kind of record says how it is rounded, written and read; docs/styles.md
// describes the format.
#include "npr/guided.h"

#include "base/text.h"

enum { TRACE_VERSION = 1, LIST_WIDTH = 1024, MOST_PIXEL_POINTS = 8, CAMERA_NUMBERS = 12, SHADOW_NUMBERS = 14 };

static const float LARGEST_HALF = 65504, LARGEST_FLOAT = 1e18f;

typedef struct Field {
    const char *name;
    const char *letters; // one for each component of a vector, or NULL
    size_t offset;
    ExrType type;
    int bits; // of the mantissa that are kept; those that are dropped compress to nothing
} Field;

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

static const Field COLOR_FIELDS[] = {{"color", "RGB", 0, EXR_HALF, 8}, {0}};
static const Field DEPTH_FIELDS[] = {{"depth", NULL, 0, EXR_FLOAT, 12}, {0}};

// An array of records, which is one part of the file.
typedef struct Table {
    const char *name;
    const Field *fields;
    void *records;
    size_t size, count;
    int width;
} Table;

enum { TABLES = 7 };

static void list_tables(const GuidedPicture *guided, Table tables[TABLES]) {
    const Guides *guides = &guided->guides;
    const ShadowMap *map = &guides->shadow_map;
    size_t area = (size_t)guides->width * guides->height;
    size_t developed = guided->light ? area : 0;
    size_t texels = (size_t)map->side * map->side;
    Table all[TABLES] = {
        {"guides", POINT_FIELDS, guides->points, sizeof(GuidePoint), area, guides->width},
        {"guides.more", POINT_FIELDS, guides->points + area, sizeof(GuidePoint), guides->point_count - area,
         LIST_WIDTH},
        {"guides.edges", EDGE_FIELDS, guides->edges, sizeof(GuideEdge), guides->edge_count, LIST_WIDTH},
        {"guides.light", COLOR_FIELDS, guided->light, sizeof(Vec3), developed, guides->width},
        {"guides.haze", COLOR_FIELDS, guided->haze, sizeof(Vec3), developed, guides->width},
        {"guides.models", DEPTH_FIELDS, map->model, sizeof(float), texels, map->side},
        {"guides.stoppers", DEPTH_FIELDS, map->stopper, sizeof(float), texels, map->side},
    };
    memcpy(tables, all, sizeof all);
}

static int component_count(const Field *field) {
    return field->letters ? (int)strlen(field->letters) : 1;
}

static const char *channel_name(const Field *field, int component, Arena *arena) {
    return field->letters ? arena_format(arena, "%s.%c", field->name, field->letters[component]) : field->name;
}

static char *field_at(const Table *table, size_t record, const Field *field, int component) {
    return (char *)table->records + record * table->size + field->offset + sizeof(float) * component;
}

// The result is finite, whatever the value.
static float round_value(float value, const Field *field) {
    const float smallest_half = 0x1p-14f;
    float largest = field->type == EXR_HALF ? LARGEST_HALF / 2 : LARGEST_FLOAT;
    if (!(fabsf(value) >= (field->type == EXR_HALF ? smallest_half : 1 / LARGEST_FLOAT))) {
        return 0;
    }
    value = clampf(value, -largest, largest);
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    uint32_t unit = 1U << (23 - field->bits);
    bits = (bits + unit / 2) & ~(unit - 1);
    memcpy(&value, &bits, sizeof value);
    return value;
}

void guided_round(GuidedPicture *guided) {
    Table tables[TABLES];
    list_tables(guided, tables);
    for (const Table *table = tables; table < tables + TABLES; table++) {
#pragma omp parallel for
        for (size_t i = 0; i < table->count; i++) {
            for (const Field *field = table->fields; field->name; field++) {
                float *values = (float *)field_at(table, i, field, 0);
                for (int k = 0; field->type != EXR_UINT && k < (field->letters ? 3 : 1); k++) {
                    values[k] = round_value(values[k], field);
                }
            }
        }
    }
}

static void store_table(const Table *table, ExrFile *file, Arena *arena) {
    int height = (table->count + table->width - 1) / table->width;
    ExrPart *part = exr_add_part(file, arena, table->name, table->width, height);
    exr_set_numbers(part, arena, "shoal:count", (double[]){table->count}, 1);
    exr_set_text(part, arena, "compression", "pxr24"); // loses nothing, since no field keeps over 15 bits
    Table padded = *table;
    if (table->count % table->width) {
        padded.records = arena_alloc(arena, (size_t)table->width * height, table->size);
        memcpy(padded.records, table->records, table->count * table->size);
    }
    for (const Field *field = table->fields; field->name; field++) {
        for (int k = 0; k < component_count(field); k++) {
            exr_add_channel(part, arena, channel_name(field, k, arena), field->type, field_at(&padded, 0, field, k),
                            table->size / sizeof(float));
        }
    }
}

static void frame_to_numbers(const Frame *frame, double *numbers) {
    for (int i = 0; i < 3; i++) {
        numbers[i] = frame->x[i];
        numbers[3 + i] = frame->y[i];
        numbers[6 + i] = frame->z[i];
    }
}

static Vec3 vector_from_numbers(const double *numbers) {
    return vec3_clamp(vec3(numbers[0], numbers[1], numbers[2]), -LARGEST_FLOAT, LARGEST_FLOAT);
}

static Frame frame_from_numbers(const double *numbers) {
    return (Frame){vector_from_numbers(numbers), vector_from_numbers(numbers + 3), vector_from_numbers(numbers + 6)};
}

// A line for each material: its group, a space, and its name.
static const char *materials_to_text(const Guides *guides, Arena *arena) {
    Text text = text_start(arena);
    for (size_t i = 0; i < guides->material_count; i++) {
        const GuideMaterial *material = &guides->materials[i];
        text_format(&text, "%s %.*s\n", material->group, (int)strcspn(material->name, "\n"), material->name);
    }
    return text.chars;
}

static void materials_from_text(Guides *guides, const char *text, Arena *arena) {
    ARRAY(GuideMaterial) materials = {0};
    char *rest = arena_format(arena, "%s", text);
    for (char *line = strsep(&rest, "\n"); rest; line = strsep(&rest, "\n")) {
        const char *group = strsep(&line, " ");
        ARRAY_PUSH(arena, &materials, (GuideMaterial){line ? line : "", group});
    }
    guides->materials = materials.items;
    guides->material_count = materials.count;
}

void guided_store(const GuidedPicture *guided, ExrFile *file, Arena *arena) {
    Table tables[TABLES];
    list_tables(guided, tables);
    for (int i = 0; i < TABLES; i++) {
        if (tables[i].count > 0) {
            store_table(&tables[i], file, arena);
        }
    }
    ExrPart *part = exr_find_part(file, "guides");
    const ShadowMap *map = &guided->guides.shadow_map;
    Vec3 origin = guided->guides.origin;
    double camera[CAMERA_NUMBERS] = {[9] = origin[0], origin[1], origin[2]};
    double shadow[SHADOW_NUMBERS] = {[9] = map->corner[0], map->corner[1], map->corner[2], map->texel, map->radius};
    frame_to_numbers(&guided->guides.camera, camera);
    frame_to_numbers(&map->frame, shadow);
    exr_set_numbers(part, arena, "shoal:guidesVersion", (double[]){TRACE_VERSION}, 1);
    exr_set_numbers(part, arena, "shoal:animation", (double[]){guided->is_animated, guided->time}, 2);
    exr_set_numbers(part, arena, "shoal:camera", camera, COUNT_OF(camera));
    exr_set_numbers(part, arena, "shoal:shadowMap", shadow, SHADOW_NUMBERS);
    if (guided->style) {
        exr_set_text(part, arena, "shoal:style", guided->style);
    }
    exr_set_text(part, arena, "shoal:materials", materials_to_text(&guided->guides, arena));
}

// How many records a part holds; 0 if it is absent or claims more than it has.
static size_t stored_count(const ExrFile *file, const char *name) {
    const ExrPart *part = exr_find_part(file, name);
    const double *count = part ? exr_numbers(part, "shoal:count", 1) : NULL;
    return count && *count >= 0 && *count <= (double)part->width * part->height ? (size_t)*count : 0;
}

static bool restore_table(const Table *table, const ExrFile *file, Arena *arena) {
    enum { BLOCK = 1024 }; // records that stay in the cache while every channel is copied to them
    if (stored_count(file, table->name) != table->count) {
        return false;
    }
    const ExrPart *part = exr_find_part(file, table->name);
    typedef struct Column {
        const char *from;
        char *to;
    } Column;
    ARRAY(Column) columns = {0};
    for (const Field *field = table->fields; field->name && table->count > 0; field++) {
        for (int k = 0; k < component_count(field); k++) {
            const char *name = channel_name(field, k, arena);
            const void *values = field->type == EXR_UINT ? (const void *)exr_uints(part, name) : exr_floats(part, name);
            if (!values) {
                return false;
            }
            ARRAY_PUSH(arena, &columns, (Column){values, field_at(table, 0, field, k)});
        }
    }
#pragma omp parallel for
    for (size_t first = 0; first < table->count; first += BLOCK) {
        for (const Column *column = columns.items; column < columns.items + columns.count; column++) {
            for (size_t i = first; i < MIN(first + BLOCK, table->count); i++) {
                memcpy(column->to + i * table->size, column->from + i * sizeof(float), sizeof(float));
            }
        }
    }
    return true;
}

static bool numbers_are_in_range(const Guides *guides) {
    size_t area = (size_t)guides->width * guides->height;
    for (size_t i = 0; i < guides->point_count; i++) {
        const GuidePoint *point = &guides->points[i];
        if (point->material >= guides->material_count || point->via >= guides->material_count) {
            return false;
        }
        for (int length = 1; point->next; point = &guides->points[point->next]) {
            if (point->next < area || point->next >= guides->point_count || ++length > MOST_PIXEL_POINTS) {
                return false;
            }
        }
    }
    for (const GuideEdge *edge = guides->edges; edge < guides->edges + guides->edge_count; edge++) {
        if (edge->link >= guides_link_count(guides) || edge->material >= guides->material_count || edge->owner > 1) {
            return false;
        }
    }
    return true;
}

static bool restore_header(GuidedPicture *guided, const ExrFile *file, const ExrPart *part, Arena *arena) {
    const double *animation = exr_numbers(part, "shoal:animation", 2);
    const double *camera = exr_numbers(part, "shoal:camera", CAMERA_NUMBERS);
    const double *shadow = exr_numbers(part, "shoal:shadowMap", SHADOW_NUMBERS);
    const char *materials = exr_text(part, "shoal:materials");
    size_t area = (size_t)part->width * part->height;
    if (!animation || !camera || !shadow || !materials || area > LIMIT_GUIDE_PIXELS) {
        return false;
    }
    const char *style = exr_text(part, "shoal:style");
    guided->style = style ? arena_format(arena, "%s", style) : NULL;
    guided->is_animated = animation[0] != 0;
    guided->time = animation[1];
    guided->light = ARENA_ARRAY(arena, Vec3, area);
    guided->haze = ARENA_ARRAY(arena, Vec3, area);

    Guides *guides = &guided->guides;
    *guides = (Guides){.width = part->width, .height = part->height, .camera = frame_from_numbers(camera)};
    guides->origin = vector_from_numbers(camera + 9);
    guides->point_count = area + stored_count(file, "guides.more");
    guides->points = ARENA_ARRAY(arena, GuidePoint, guides->point_count);
    guides->edge_count = stored_count(file, "guides.edges");
    guides->edges = ARENA_ARRAY(arena, GuideEdge, guides->edge_count);
    materials_from_text(guides, materials, arena);

    size_t texels = stored_count(file, "guides.models");
    guides->shadow_map = (ShadowMap){
        .side = sqrt((double)texels),
        .frame = frame_from_numbers(shadow),
        .corner = vector_from_numbers(shadow + 9),
        .texel = clampf(shadow[12], 1 / LARGEST_FLOAT, LARGEST_FLOAT),
        .radius = clampf(shadow[13], 0, LARGEST_FLOAT),
        .model = ARENA_ARRAY(arena, float, texels),
        .stopper = ARENA_ARRAY(arena, float, texels),
    };
    return true;
}

bool guided_restore(GuidedPicture *guided, const ExrFile *file, const char *path, Arena *arena, Diag *diag) {
    const ExrPart *part = exr_find_part(file, "guides");
    const double *version = part ? exr_numbers(part, "shoal:guidesVersion", 1) : NULL;
    if (!version) {
        return true;
    }
    if (*version != TRACE_VERSION) {
        return diag_error(diag, PLACE_FILE(path), "the guides are of version %g, but this Shoal reads version %d",
                          *version, TRACE_VERSION);
    }
    if (part->width != guided->color.width || part->height != guided->color.height) {
        return diag_error(diag, PLACE_FILE(path), "the picture is %d x %d, but its guides are %d x %d",
                          guided->color.width, guided->color.height, part->width, part->height);
    }
    if (!restore_header(guided, file, part, arena)) {
        return diag_error(diag, PLACE_FILE(path), "the part 'guides' has lost some of its attributes");
    }
    Table tables[TABLES];
    list_tables(guided, tables);
    for (int i = 0; i < TABLES; i++) {
        if (!restore_table(&tables[i], file, arena)) {
            return diag_error(diag, PLACE_FILE(path), "the part '%s' is missing or incomplete", tables[i].name);
        }
    }
    if (!numbers_are_in_range(&guided->guides)) {
        return diag_error(diag, PLACE_FILE(path),
                          "the guides are damaged: a point or edge names one that is not there");
    }
    guided_round(guided); // changes nothing in a sound file, and leaves no NaN in any other
    return true;
}

bool guided_read(const char *path, Arena *arena, Diag *diag, GuidedPicture *guided) {
    *guided = (GuidedPicture){.look = look_neutral()};
    if (!path_has_extension(path, ".exr")) {
        return image_read(path, arena, diag, NO_PLACE, &guided->color);
    }
    Arena *scratch = arena_create(arena);
    ExrFile file = {0};
    bool ok = exr_read(path, scratch, diag, &file);
    if (ok && !exr_get_image(file.parts.items[0], "", "RGB", arena, &guided->color)) {
        ok = image_read(path, arena, diag, NO_PLACE, &guided->color);
    }
    if (ok) {
        guided->look = look_restore(file.parts.items[0]);
        ok = guided_restore(guided, &file, path, arena, diag);
    }
    arena_destroy(scratch);
    return ok;
}
