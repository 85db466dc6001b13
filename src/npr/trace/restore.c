// Reads saved traces.
#include "npr/trace/tables.h"

enum { MOST_PIXEL_POINTS = 8, MOST_COLUMNS = 40 };

static Vec3 vector_from_numbers(const double *numbers) {
    return vec3_clamp(vec3(numbers[0], numbers[1], numbers[2]), -LARGEST_FLOAT, LARGEST_FLOAT);
}

static Frame frame_from_numbers(const double *numbers) {
    return (Frame){vector_from_numbers(numbers), vector_from_numbers(numbers + 3), vector_from_numbers(numbers + 6)};
}

static const char *next_name(char **rest) {
    return *rest ? strsep(rest, "\n") : "";
}

static char *copy_of(const char *text, Arena *arena) {
    return text ? arena_format(arena, "%s", text) : NULL;
}

static void restore_materials(Guides *guides, const ExrPart *part, Arena *arena) {
    ARRAY(GuideMaterial) materials = {0};
    char *rest = copy_of(exr_text(part, "shoal:materials"), arena),
         *shapes = copy_of(exr_text(part, "shoal:shapes"), arena);
    char *instances = copy_of(exr_text(part, "shoal:instances"), arena);
    for (char *line = strsep(&rest, "\n"); rest; line = strsep(&rest, "\n")) {
        const char *group = strsep(&line, " ");
        ARRAY_PUSH(arena, &materials,
                   (GuideMaterial){line ? line : "", group, next_name(&shapes), next_name(&instances)});
    }
    guides->materials = materials.items;
    guides->material_count = materials.count;
}

// How many records a part holds; 0 if it is absent or claims more than it has.
static size_t stored_count(const ExrFile *file, const char *name) {
    const ExrPart *part = exr_find_part(file, name);
    const double *count = part ? exr_numbers(part, "shoal:count", 1) : NULL;
    return count && *count >= 0 && *count <= (double)part->width * part->height ? (size_t)*count : 0;
}

typedef struct Column {
    Field field; // with the offset of one component
    size_t from; // in a row of the file
} Column;

typedef struct Columns {
    const Table *table;
    size_t width, count;
    Column items[MOST_COLUMNS];
} Columns;

static bool find_columns(const Table *table, const ExrFile *file, int version, Arena *arena, Columns *columns) {
    if (stored_count(file, table->name) != table->count) {
        return false;
    }
    const ExrPart *part = exr_find_part(file, table->name);
    *columns = (Columns){table, part ? part->width : 0};
    for (const Field *field = table->fields; field->name && table->count > 0; field++) {
        for (int k = 0; k < component_count(field) && field->since <= version; k++) {
            const ExrChannel *channel = exr_find_channel(part, channel_name(field, k, arena), field->type == EXR_UINT);
            if (!channel) {
                return false;
            }
            assert(columns->count < MOST_COLUMNS);
            Column *column = &columns->items[columns->count++];
            *column = (Column){*field, (channel - part->channels.items) * columns->width};
            column->field.offset += k * sizeof(float);
        }
    }
    return true;
}

// Rounding changes nothing in a sound file, and leaves no NaN in any other.
static void take_records(const void *data, size_t y, ExrValue *row) {
    enum { BLOCK = 64 }; // records that stay in the cache while every channel is copied to them
    const Columns *columns = data;
    const size_t start = MIN(y * columns->width, columns->table->count), size = columns->table->size;
    const size_t count = MIN(columns->width, columns->table->count - start);
    for (size_t first = 0; first < count; first += BLOCK) {
        const size_t length = MIN((size_t)BLOCK, count - first);
        for (const Column *column = columns->items; column < columns->items + columns->count; column++) {
            const Field field = column->field;
            ExrValue *values = row + column->from + first;
            for (size_t i = 0; i < (field.type == EXR_UINT ? 0 : length); i++) {
                values[i].number = round_value(values[i].number, field);
            }
            char *to = field_at(columns->table, start + first, &field, 0);
#pragma GCC unroll 4
            for (size_t i = 0; i < length; i++) {
                memcpy(to + i * size, &values[i], sizeof *values);
            }
        }
    }
}

static bool point_is_in_range(const Guides *guides, const GuidePoint *point) {
    if (point->material >= guides->material_count || point->via >= guides->material_count) {
        return false;
    }
    for (int length = 1; point->next; point = &guides->points[point->next]) {
        if (point->next < (size_t)guides->width * guides->height || point->next >= guides->point_count ||
            ++length > MOST_PIXEL_POINTS) {
            return false;
        }
    }
    return true;
}

static bool numbers_are_in_range(const Guides *guides) {
    bool ok = true;
#pragma omp parallel for reduction(& : ok)
    for (size_t i = 0; i < guides->point_count; i++) {
        ok &= point_is_in_range(guides, &guides->points[i]);
    }
    for (const GuideEdge *edge = guides->edges; edge < guides->edges + guides->edge_count; edge++) {
        ok &= edge->link < guides_link_count(guides) && edge->material < guides->material_count && edge->owner <= 1;
    }
    for (size_t i = 0; i < guides->inner_count; i++) {
        const GuideLinePoint *point = &guides->inner_lines[i];
        ok &= point->pixel < (size_t)guides->width * guides->height &&
              fabsf(point->offset.x) + fabsf(point->offset.y) <= 2;
    }
    return ok;
}

static bool restore_header(GuidedPicture *guided, const ExrFile *file, const ExrPart *part, GuideParts wanted,
                           Arena *arena) {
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
    if (!wanted) {
        return true;
    }
    guided->light = ARENA_ARRAY(arena, Vec3, area);
    guided->haze = ARENA_ARRAY(arena, Vec3, area);

    Guides *guides = &guided->guides;
    *guides = (Guides){.width = part->width, .height = part->height, .camera = frame_from_numbers(camera)};
    guides->origin = vector_from_numbers(camera + 9);
    guides->point_count = area + stored_count(file, "guides.more");
    guides->points = ARENA_ARRAY(arena, GuidePoint, guides->point_count);
    guides->edge_count = wanted & GUIDES_EDGES ? stored_count(file, "guides.edges") : 0;
    guides->edges = ARENA_ARRAY(arena, GuideEdge, guides->edge_count);
    guides->relief = wanted & GUIDES_RELIEF ? ARENA_ARRAY(arena, Relief, area) : NULL;
    guides->inner_count = wanted & GUIDES_INNER_LINES ? stored_count(file, "guides.lines") : 0;
    guides->inner_lines = ARENA_ARRAY(arena, GuideLinePoint, guides->inner_count);
    restore_materials(guides, part, arena);

    size_t texels = wanted & GUIDES_SHADOWS ? stored_count(file, "guides.models") : 0;
    guides->shadow_map = (ShadowMap){
        .side = sqrt((double)texels),
        .frame = frame_from_numbers(shadow),
        .corner = vector_from_numbers(shadow + 9),
        .texel = clampf(shadow[12], 1 / LARGEST_FLOAT, LARGEST_FLOAT),
        .radius = clampf(shadow[13], 0, LARGEST_FLOAT),
        .model = ARENA_ARRAY(arena, float, texels),
        .under = ARENA_ARRAY(arena, float, texels),
        .stopper = ARENA_ARRAY(arena, float, texels),
    };
    return true;
}

static void upgrade_version_1(GuidedPicture *guided, GuideParts wanted, Arena *arena) {
    Guides *guides = &guided->guides;
    for (size_t i = 0; i < image_area(&guided->color); i++) {
        guided->light[i][3] = 1;
    }
    guides->shadow_map.under = guides->shadow_map.model;
    if (wanted & GUIDES_RELIEF) {
        guided_guess_relief(guides, arena);
    }
    if (wanted & GUIDES_INNER_LINES) {
        guided_find_inner_lines(guides, arena);
    }
}

// Its parts are read as if they were a file of their own.
static bool restore_meter(GuidedPicture *guided, const ExrFile *file, const char *path, Arena *arena, Diag *diag) {
    ExrFile own = {0};
    for (size_t i = 0; i < file->parts.count; i++) {
        const ExrPart *part = file->parts.items[i];
        if (part->name && strncmp(part->name, METER_PREFIX, strlen(METER_PREFIX)) == 0) {
            ARRAY_PUSH(arena, &own.parts, arena_copy(arena, part, sizeof *part));
            own.parts.items[own.parts.count - 1]->name += strlen(METER_PREFIX);
        }
    }
    const ExrPart *first = exr_find_part(&own, "guides");
    if (!first || guided->is_meter) {
        return true;
    }
    GuidedPicture meter = {image_create(arena, first->width, first->height, 3), .look = guided->look, .is_meter = true};
    bool ok = guided_restore(&meter, &own, GUIDES_SURFACES, path, arena, diag);
    guided->meter = ok && has_guides(&meter) ? arena_copy(arena, &meter, sizeof meter) : NULL;
    return ok;
}

bool guided_restore(GuidedPicture *guided, const ExrFile *file, GuideParts wanted, const char *path, Arena *arena,
                    Diag *diag) {
    assert(!wanted || (wanted & GUIDES_SURFACES));
    const ExrPart *part = exr_find_part(file, "guides");
    const double *version = part ? exr_numbers(part, "shoal:guidesVersion", 1) : NULL;
    if (!version) {
        return true;
    }
    if (*version != 1 && *version != TRACE_VERSION) {
        return diag_error(diag, PLACE_FILE(path), "the guides are of version %g, but this Shoal reads up to version %d",
                          *version, TRACE_VERSION);
    }
    if (part->width != guided->color.width || part->height != guided->color.height) {
        return diag_error(diag, PLACE_FILE(path), "the picture is %d x %d, but its guides are %d x %d",
                          guided->color.width, guided->color.height, part->width, part->height);
    }
    if (!restore_header(guided, file, part, wanted, arena)) {
        return diag_error(diag, PLACE_FILE(path), "the part 'guides' has lost some of its attributes");
    }
    if (!wanted) {
        return true;
    }
    Table tables[TABLES];
    guided_list_tables(guided, tables);
    for (const Table *table = tables; table < tables + TABLES; table++) {
        Columns columns = {0};
        if ((table->part & wanted) && table->since <= *version &&
            !find_columns(table, file, (int)*version, arena, &columns)) {
            return diag_error(diag, PLACE_FILE(path), "the part '%s' is missing or incomplete", table->name);
        }
        if (columns.count > 0 && !exr_scan(exr_find_part(file, table->name), take_records, &columns)) {
            return false;
        }
    }
    if (!numbers_are_in_range(&guided->guides)) {
        return diag_error(diag, PLACE_FILE(path),
                          "the guides are damaged: a point or edge names one that is not there");
    }
    if (*version == 1) {
        upgrade_version_1(guided, wanted, arena);
    }
    return restore_meter(guided, file, path, arena, diag);
}

static bool open_plain(const char *path, Arena *arena, Diag *diag, GuidedPicture *guided) {
    Plate plate;
    if (!plate_read(path, arena, diag, &plate)) {
        return false;
    }
    guided->color = plate.color;
    guided->matte.alpha = plate.alpha;
    guided->window = plate.window;
    guided->is_for_display = !plate.is_scene_light;
    return true;
}

bool guided_open(const char *path, Arena *arena, Diag *diag, GuidedPicture *guided, ExrFile *file) {
    *guided = (GuidedPicture){.look = look_neutral()};
    *file = (ExrFile){0};
    if (!exr_is_one(path, arena)) {
        return open_plain(path, arena, diag, guided);
    }
    if (!exr_open(path, arena, diag, file)) {
        return false;
    }
    ExrPart *first = file->parts.items[0];
    guided->look = look_restore(first);
    if (exr_text(first, "shoal:colorSpace")) {
        return diag_error(
            diag, PLACE_FILE(path),
            "it is in a colour space that it only names, '%s'; render it without --color-space, or in ACEScg",
            exr_text(first, "shoal:colorSpace"));
    }
    if (!exr_find_part(file, "guides") && !exr_find_channel(first, "catcher.R", false)) {
        return open_plain(path, arena, diag, guided);
    }
    guided->window = (Window){first->x0, first->y0, file->full_width, file->full_height};
    if (exr_find_channel(first, "A", false)) {
        if (!exr_load(first, arena)) {
            return false;
        }
        guided->matte = matte_restore(first, arena);
    }
    return exr_read_color(first, arena, &guided->color) && guided_restore(guided, file, 0, path, arena, diag);
}

bool guided_read(const char *path, Arena *arena, Diag *diag, GuidedPicture *guided) {
    ExrFile file;
    return guided_open(path, arena, diag, guided, &file) &&
           guided_restore(guided, &file, GUIDES_WHOLE, path, arena, diag);
}
