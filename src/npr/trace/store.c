// Writes the guides of a saved trace.
#include "npr/trace/tables.h"

#include "base/text.h"

static void store_table(const Table *table, const char *prefix, ExrFile *file, Arena *arena) {
    int height = (table->count + table->width - 1) / table->width;
    ExrPart *part = exr_new_part(file, arena, arena_format(arena, "%s%s", prefix, table->name), table->width, height);
    exr_set_numbers(part, arena, "shoal:count", (double[]){table->count}, 1);
    exr_set_text(part, arena, "compression", "pxr24"); // loses nothing, since no field keeps over 15 bits
    Table padded = *table;
    if (table->count % table->width) {
        padded.records = arena_alloc(arena, (size_t)table->width * height, table->size);
        memcpy(padded.records, table->records, table->count * table->size);
    }
    for (const Field *field = table->fields; field->name; field++) {
        for (int k = 0; k < component_count(field); k++) {
            exr_new_channel(part, arena, channel_name(field, k, arena), field->type, field_at(&padded, 0, field, k),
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

// A line for each material: its group, a space, and its name.
static const char *materials_to_text(const Guides *guides, Arena *arena) {
    Text text = text_start(arena);
    for (size_t i = 0; i < guides->material_count; i++) {
        const GuideMaterial *material = &guides->materials[i];
        text_format(&text, "%s %.*s\n", material->group, (int)strcspn(material->name, "\n"), material->name);
    }
    return text.chars;
}

static const char *names_to_text(const Guides *guides, bool of_instances, Arena *arena) {
    Text text = text_start(arena);
    for (size_t i = 0; i < guides->material_count; i++) {
        const char *shape = of_instances ? guides->materials[i].instance : guides->materials[i].shape;
        text_format(&text, "%.*s\n", (int)strcspn(shape, "\n"), shape);
    }
    return text.chars;
}

void guided_store(const GuidedPicture *guided, ExrFile *file, Arena *arena) {
    const char *prefix = guided->is_meter ? METER_PREFIX : "";
    Table tables[TABLES];
    guided_list_tables(guided, tables);
    for (int i = 0; i < TABLES; i++) {
        if (tables[i].count > 0) {
            store_table(&tables[i], prefix, file, arena);
        }
    }
    ExrPart *part = exr_find_part(file, arena_format(arena, "%sguides", prefix));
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
    exr_set_text(part, arena, "shoal:shapes", names_to_text(&guided->guides, false, arena));
    exr_set_text(part, arena, "shoal:instances", names_to_text(&guided->guides, true, arena));
    if (guided->meter) {
        guided_store(guided->meter, file, arena);
    }
}
