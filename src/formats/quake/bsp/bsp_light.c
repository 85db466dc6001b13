#include "formats/quake/bsp/bsp_light.h"

#include "formats/quake/vfs/words.h"

enum { USUAL_LUXEL = 16, FIRST_SWITCHED_STYLE = 32, STARTS_OFF = 1, LARGEST_LIGHTMAP = 4096 };
enum { LIT_BYTES = 1, LIT_E5BGR9 = 0x10001, EXTRA_NAME_SIZE = 24, DECOUPLED_SIZE = 40 };

// Empty if there is none.
static Reader find_extra(const Level *level, size_t end, const char *wanted) {
    Reader whole = {.bytes = level->file.bytes},
           list = {.bytes = whole.bytes, .offset = MIN((end + 3) / 4 * 4, whole.bytes.size)};
    const uint8_t *magic = reader_take(&list, 4, 1);
    for (uint32_t left = magic && memcmp(magic, "BSPX", 4) == 0 ? reader_u32(&list) : 0; left > 0 && !list.overrun;
         left--) {
        char name[EXTRA_NAME_SIZE + 1];
        reader_name(&list, EXTRA_NAME_SIZE, name);
        int64_t offset = reader_u32(&list), size = reader_u32(&list);
        if (strcmp(name, wanted) == 0) {
            return reader_slice(&whole, offset, size, 1);
        }
    }
    return (Reader){0};
}

// With a `size` of 0, the records are as long as fills the lump.
static Lump by_face(Reader reader, const Level *level, size_t size) {
    size = size ? size : reader.bytes.size / MAX(level->face_count, 1);
    bool fits = size > 0 && reader.bytes.size == size * level->face_count;
    return (Lump){"", reader, MAX(size, 1), fits ? (int64_t)level->face_count : 0};
}

// Colours must be as many as the greys, if there are any of those.
static void offer_colors(BspLight *light, Reader samples, int channels, size_t greys) {
    if (samples.bytes.size > 0 && (greys == 0 || samples.bytes.size == channels * greys)) {
        light->samples = samples;
        light->channels = channels;
    }
}

static void offer_lit_file(BspLight *light, Assets *assets, const Level *level, size_t greys) {
    Arena *arena = assets->load->arena;
    const char *name = arena_format(arena, "%s.lit", words_without_extension(level->file.name, arena));
    GameFile file;
    if (!game_has(&assets->game, name) || !game_read(&assets->game, name, NO_PLACE, &file)) {
        return;
    }
    Reader reader = {.bytes = file.bytes};
    const uint8_t *magic = reader_take(&reader, 4, 1);
    uint32_t version = reader_u32(&reader);
    Reader samples = reader_slice(&reader, 8, (int64_t)reader_left(&reader), 1);
    if (magic && memcmp(magic, "QLIT", 4) == 0 && (version == LIT_BYTES || version == LIT_E5BGR9)) {
        offer_colors(light, samples, version == LIT_BYTES ? 3 : 4, greys);
    }
    if (light->samples.bytes.data != samples.bytes.data) {
        diag_warning(assets->load->diag, PLACE_FILE(file.shown),
                     "these colours do not fit the map, and are left out; light it again");
    }
}

BspLight bsp_light_find(Assets *assets, const Level *level, Reader lighting, size_t end) {
    const Entity *world = level->entities.list.items;
    float luxel = entity_number(world, "_lightmap_scale", entity_number(world, "lightmap_scale", USUAL_LUXEL));
    BspLight light = {lighting,
                      1,
                      luxel >= 1 ? exp2f(floorf(log2f(luxel))) : USUAL_LUXEL,
                      by_face(find_extra(level, end, "DECOUPLED_LM"), level, DECOUPLED_SIZE),
                      by_face(find_extra(level, end, "LMSHIFT"), level, 1),
                      by_face(find_extra(level, end, "LMOFFSET"), level, 4),
                      by_face(find_extra(level, end, "LMSTYLE"), level, 0)};
    offer_colors(&light, find_extra(level, end, "RGBLIGHTING"), 3, lighting.bytes.size);
    offer_colors(&light, find_extra(level, end, "LIGHTING_E5BGR9"), 4, lighting.bytes.size);
    offer_lit_file(&light, assets, level, lighting.bytes.size);
    for (size_t i = 0; i < level->entities.list.count; i++) {
        const Entity *entity = &level->entities.list.items[i];
        int style = (int)clampf(entity_number(entity, "style", 0), 0, NO_STYLE);
        light.is_off[style] |=
            style >= FIRST_SWITCHED_STYLE && words_start_with(entity->kind, "light") && (entity->flags & STARTS_OFF);
    }
    return light;
}

// Returns the lightmap's width, its height and its offset.
static Int4 lay_out_decoupled(Reader record, const BspFace *face, LevelVertex *vertices) {
    Int4 layout = {reader_u16(&record)};
    layout[1] = reader_u16(&record);
    layout[2] = reader_i32(&record);
    Vec3 axes[2];
    for (int i = 0; i < 2; i++) {
        axes[i] = field_vector(&record);
        axes[i][3] = field_number(&record);
    }
    for (LevelVertex *vertex = vertices; vertex < vertices + face->edge_count; vertex++) {
        vertex->light_uv = (Vec2){texture_coordinate(axes[0], vertex->position) + 0.5f,
                                  texture_coordinate(axes[1], vertex->position) + 0.5f};
    }
    return layout;
}

static Int4 lay_out_by_texture(const BspLight *light, const BspFace *face, LevelVertex *vertices) {
    Reader shift = lump_record(&light->shifts, face->number), offset = lump_record(&light->offsets, face->number);
    float luxel = shift.overrun ? light->luxel : exp2f(reader_u8(&shift) & 15);
    Bounds extent = bounds_empty();
    for (LevelVertex *vertex = vertices; vertex < vertices + face->edge_count; vertex++) {
        Vec3 st = vec3(texture_coordinate(face->axes[0], vertex->position),
                       texture_coordinate(face->axes[1], vertex->position), 0) /
                  luxel;
        vertex->light_uv = (Vec2){st[0], st[1]};
        extent = bounds_with(extent, st);
    }
    Vec3 first = vec3_floor(extent.low);
    for (LevelVertex *vertex = vertices; vertex < vertices + face->edge_count; vertex++) {
        vertex->light_uv = (Vec2){vertex->light_uv.x - first[0] + 0.5f, vertex->light_uv.y - first[1] + 0.5f};
    }
    Vec3 size = vec3_clamp(1 - vec3_floor(-extent.high) - first, 1, LARGEST_LIGHTMAP);
    return (Int4){(int)size[0], (int)size[1], offset.overrun ? face->light_offset : reader_i32(&offset)};
}

Lightmap bsp_light_lay_out(const BspLight *light, const BspFace *face, LevelVertex *vertices) {
    Reader decoupled = lump_record(&light->decoupled, face->number), styles = lump_record(&light->styles, face->number);
    Int4 layout =
        decoupled.overrun ? lay_out_by_texture(light, face, vertices) : lay_out_decoupled(decoupled, face, vertices);
    Lightmap map = {.width = layout[0],
                    .height = layout[1],
                    .channels = light->channels,
                    .unit = 128,
                    .is_e5bgr9 = light->channels == 4};
    styles = styles.overrun ? (Reader){{face->styles, FACE_STYLES}} : styles;
    int64_t layer_count = 0;
    for (uint8_t style; layer_count < 16 && reader_left(&styles) > 0 && (style = reader_u8(&styles)) != NO_STYLE;
         layer_count++) {
        map.layers |= (unsigned)!light->is_off[style] << layer_count;
    }
    Reader samples = reader_slice(&light->samples, (int64_t)layout[2] * map.channels,
                                  layer_count * map.width * map.height, (size_t)map.channels);
    map.texels = samples.overrun || samples.bytes.size == 0 ? NULL : samples.bytes.data;
    return map;
}
