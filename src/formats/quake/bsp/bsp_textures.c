#include "formats/quake/bsp/bsp_textures.h"

#include "formats/quake/materials/sky.h"
#include "formats/quake/vfs/words.h"

#include <strings.h>

enum { NAME_SIZE = 16, HEADER_SIZE = 40, LARGEST_SIDE = 8192, ABSENT_SIDE = 64, CLEAR_INDEX = 255, MOST_FRAMES = 10 };
static const float FRAME_SECONDS = 0.2f;
static const float RELIEF = 1.6f;

static bool read_texture(const GameFile *file, const Lump *lump, int64_t offset, Load *load, BspTexture *texture) {
    Reader header = reader_slice(&lump->reader, offset, 1, HEADER_SIZE);
    texture->name = words_plain_name(field_name(&header, NAME_SIZE, load->arena), load->arena);
    int32_t width = reader_i32(&header);
    int32_t height = reader_i32(&header);
    int32_t start = reader_i32(&header);
    if (!field_check_read(file, load->diag, &header, lump->name)) {
        return false;
    }
    if (width == 0 || height == 0) {
        return true;
    }
    if (!field_check(file, load->diag, "a width in the textures lump", width, 1, LARGEST_SIDE) ||
        !field_check(file, load->diag, "a height in the textures lump", height, 1, LARGEST_SIDE)) {
        return false;
    }
    Reader pixels = reader_slice(&lump->reader, offset + start, (int64_t)width * height, 1);
    texture->texels =
        (Texels){start ? pixels.bytes.data : NULL, width, height, width, *texture->name == '{' ? CLEAR_INDEX : -1};
    return start == 0 || field_check_read(file, load->diag, &pixels, lump->name);
}

bool bsp_textures_read(const GameFile *file, const Lump *lump, Load *load, BspTextures *textures) {
    Reader reader = lump->reader;
    textures->map_name = words_without_extension(words_last_name(file->name), load->arena);
    textures->count = reader_i32(&reader);
    if (!field_check(file, load->diag, "the count in the textures lump", textures->count, 0,
                     (int64_t)reader_left(&reader) / 4)) {
        return false;
    }
    // One more, for faces whose texture is not in the list.
    textures->list = ARENA_ARRAY(load->arena, BspTexture, textures->count + 1);
    for (int i = 0; i <= textures->count; i++) {
        BspTexture *texture = &textures->list[i];
        *texture = (BspTexture){.texels = {.width = ABSENT_SIDE, .height = ABSENT_SIDE}};
        int32_t offset = i < textures->count ? reader_i32(&reader) : -1;
        if (offset != -1 && !read_texture(file, lump, offset, load, texture)) {
            return false;
        }
        if (!texture->name || !*texture->name) {
            texture->name = arena_format(load->arena, "number %d", i);
        }
    }
    return true;
}

static bool is_hidden(const char *name) {
    static const char *const names[] = {"trigger", "clip",       "skip",       "hint",      "hintskip",
                                        "origin",  "*waterskip", "*slimeskip", "*lavaskip", "*teleskip"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(name, names[i]) == 0) {
            return true;
        }
    }
    return false;
}

// A replacement lies in textures/MAP/ or in textures/, with '#' for '*'.
static DescriptionFrame frame_of(const BspTextures *textures, const BspTexture *texture, Assets *assets) {
    Arena *arena = assets->load->arena;
    const char *name = arena_format(arena, "%c%s", *texture->name == '*' ? '#' : *texture->name, texture->name + 1);
    const char *own = arena_format(arena, "textures/%s/%s", textures->map_name, name);
    return (DescriptionFrame){texture->texels,
                              bitmap_find_exactly(assets, own) ? own : arena_format(arena, "textures/%s", name)};
}

// "+0name", "+1name" and so on are the frames of one texture, and "+aname" onward those of another.
static MaterialDescription animated_description(const BspTextures *textures, const BspTexture *own, Assets *assets) {
    DescriptionFrame frames[MOST_FRAMES] = {frame_of(textures, own, assets)};
    float ends[MOST_FRAMES] = {0};
    int count = 0;
    bool is_frame = own->name[0] == '+' && own->name[1];
    for (bool found = is_frame; found && count < MOST_FRAMES; count += found) {
        int letter = (own->name[1] >= 'a' ? 'a' : '0') + count;
        found = false;
        for (const BspTexture *other = textures->list; other < textures->list + textures->count; other++) {
            if (other->texels.indices && other->name[0] == '+' && other->name[1] == letter &&
                strcmp(other->name + 2, own->name + 2) == 0) {
                frames[count] = frame_of(textures, other, assets);
                ends[count] = FRAME_SECONDS * (float)(count + 1);
                found = true;
            }
        }
    }
    return description_from_frames(assets, own->name, frames, ends, MAX(count, 1));
}

static MaterialDescription sky_description(const BspTexture *texture, Assets *assets, const char *sky_box) {
    Paint sky = {0};
    if (sky_box && *sky_box) {
        sky = sky_from_box(assets, arena_format(assets->load->arena, "gfx/env/%s", sky_box));
        if (!sky.node) {
            diag_warning(assets->load->diag, NO_PLACE,
                         "sky box 'gfx/env/%s' is missing, so the map's own sky stands in", sky_box);
        }
    }
    if (!sky.node && texture->texels.indices) {
        sky = sky_from_layers(assets, texture->texels);
    } else if (!sky.node) {
        sky.mean = bitmap_placeholder(assets, texture->name)->mean;
        sky.node = graph_vector(assets->load->graph, sky.mean);
    }
    return (MaterialDescription){
        .name = texture->name, .kind = DESCRIPTION_SKY, .glow = sky.node, .mean_glow = sky.mean, .is_twin = true};
}

static void make_liquid(MaterialDescription *description) {
    description->is_twin = true;
    if (strstr(description->name, "lava") || words_start_with(description->name, "*tele")) {
        description->glow = description->color;
        description->mean_glow = description->mean_color;
        description->color = NO_NODE;
    } else {
        description->kind = strstr(description->name, "slime") ? DESCRIPTION_SLIME : DESCRIPTION_WATER;
    }
}

const MaterialDescription *bsp_textures_description(const BspTextures *textures, int index, Assets *assets,
                                                    const char *sky_box) {
    const BspTexture *texture = &textures->list[index];
    MaterialDescription *description = ARENA_NEW(assets->load->arena, MaterialDescription);
    if (is_hidden(texture->name)) {
        *description = (MaterialDescription){.name = texture->name, .kind = DESCRIPTION_HIDDEN};
    } else if (words_start_with(texture->name, "sky")) {
        *description = sky_description(texture, assets, sky_box);
    } else {
        *description = animated_description(textures, texture, assets);
        description->relief = texture->texels.indices ? RELIEF * (description->is_replaced ? 0.4f : 1) : 0;
        if (*texture->name == '*') {
            make_liquid(description);
        }
    }
    return description;
}
