// Reads an OBJ's materials.
#include "formats/mesh/fields.h"
#include "formats/mesh/phong.h"

#include "math/spectrum.h"

typedef struct Key {
    const char *word;
    PhongValue value;
} Key;

static const Key value_keys[] = {{"Kd", PHONG_DIFFUSE},
                                 {"Ks", PHONG_SPECULAR},
                                 {"Ka", PHONG_AMBIENT},
                                 {"Ke", PHONG_EMISSION},
                                 {"Tf", PHONG_FILTER},
                                 {"Kt", PHONG_FILTER},
                                 {"Ns", PHONG_EXPONENT},
                                 {"Ni", PHONG_INDEX},
                                 {"d", PHONG_OPACITY},
                                 {"Tr", PHONG_CLEARNESS},
                                 {"illum", PHONG_MODEL},
                                 {"Pr", PHONG_ROUGHNESS},
                                 {"Pm", PHONG_METALNESS},
                                 {"Ps", PHONG_SHEEN},
                                 {"Pc", PHONG_COAT},
                                 {"Pcr", PHONG_COAT_ROUGHNESS},
                                 {"aniso", PHONG_ANISOTROPY},
                                 {"anisor", PHONG_TURN},
                                 {0}};

static const Key map_keys[] = {{"map_Kd", PHONG_DIFFUSE},
                               {"map_Ks", PHONG_SPECULAR},
                               {"map_Ke", PHONG_EMISSION},
                               {"map_Ns", PHONG_EXPONENT},
                               {"map_d", PHONG_OPACITY},
                               {"map_Pr", PHONG_ROUGHNESS},
                               {"map_Pm", PHONG_METALNESS},
                               {"map_Ps", PHONG_SHEEN},
                               {"map_Pc", PHONG_COAT},
                               {"map_Pcr", PHONG_COAT_ROUGHNESS},
                               {"map_bump", PHONG_BUMP},
                               {"bump", PHONG_BUMP},
                               {"disp", PHONG_BUMP},
                               {"norm", PHONG_NORMAL},
                               {"map_norm", PHONG_NORMAL},
                               {"map_Kn", PHONG_NORMAL},
                               {0}};

// PHONG_VALUES if it is none of them.
static PhongValue find_key(const Key *keys, Place word) {
    while (keys->word && !field_is(word, keys->word)) {
        keys++;
    }
    return keys->word ? keys->value : PHONG_VALUES;
}

static float tame(double number) {
    return isnan(number) ? 0 : (float)fmax(fmin(number, 1e9), -1e9);
}

static bool read_value(Fields *fields, PhongValue value, Phong *phong) {
    Fields ahead = *fields;
    Place form = fields_next(&ahead);
    if (field_is(form, "spectral")) {
        diag_warning(fields->diag, form, "a colour from a spectrum's file is left out");
        return true;
    }
    *fields = field_is(form, "xyz") || field_is(form, "-halo") ? ahead : *fields;
    double numbers[3];
    int count = fields_numbers(fields, numbers, 0, 3);
    if (count > 0) {
        Vec3 given =
            count == 3 ? vec3(tame(numbers[0]), tame(numbers[1]), tame(numbers[2])) : vec3_splat(tame(numbers[0]));
        phong->values[value] = field_is(form, "xyz") ? color_from_xyz(given) : given;
        phong->is_given[value] = true;
    }
    return count >= 0;
}

// False, leaving the words as they were, at the file's name.
static bool read_option(Fields *fields, PhongMap *map) {
    static const char *const idle[] = {"-blendu", "-blendv", "-cc", "-boost", "-texres", "-type", "-colorspace"};
    static const char *const channels[] = {[TEXTURE_COLOR] = "z", [TEXTURE_ALPHA] = "m", [TEXTURE_RED] = "r",
                                           [TEXTURE_GREEN] = "g", [TEXTURE_BLUE] = "b",  [TEXTURE_MEAN] = "l"};
    Fields ahead = *fields;
    Place option = fields_next(&ahead);
    bool is_scale = field_is(option, "-s"), is_known = true;
    double numbers[3] = {is_scale, is_scale || field_is(option, "-mm"), is_scale};
    if (is_scale || field_is(option, "-o") || field_is(option, "-t")) {
        fields_some_numbers(&ahead, numbers, 3);
        *(is_scale                 ? &map->scale
          : field_is(option, "-o") ? &map->offset
                                   : &(Vec3){0}) = vec3(tame(numbers[0]), tame(numbers[1]), 0);
    } else if (field_is(option, "-mm")) {
        fields_some_numbers(&ahead, numbers, 2);
        map->base = tame(numbers[0]);
        map->gain = tame(numbers[1]);
    } else if (field_is(option, "-bm")) {
        map->strength = fields_some_numbers(&ahead, numbers, 1) ? tame(numbers[0]) : 1;
    } else {
        Place argument = fields_next(&ahead);
        is_known = field_is(option, "-clamp") || field_is(option, "-imfchan");
        map->clamps = field_is(option, "-clamp") ? field_is(argument, "on") : map->clamps;
        for (size_t i = 0; i < COUNT_OF(channels) && field_is(option, "-imfchan"); i++) {
            map->channel = field_is(argument, channels[i]) ? (TextureChannel)i : map->channel;
        }
        for (size_t i = 0; i < COUNT_OF(idle); i++) {
            is_known |= field_is(option, idle[i]);
        }
    }
    *fields = is_known ? ahead : *fields;
    return is_known;
}

// Some programs write the options after the name.
static bool read_map(const ModelRequest *request, Fields *fields, PhongMap *map) {
    *map = PHONG_MAP;
    while (read_option(fields, map)) {
    }
    Fields start = *fields;
    char *name = (char *)fields_rest(fields, request->load->arena);
    for (Place first = fields_next(&start), last = first; last.length > 0; last = fields_next(&start)) {
        if (read_option(&start, map)) {
            name[MIN(last.offset + last.length - first.offset, strlen(name))] = '\0';
            while (read_option(&start, map)) {
            }
            break;
        }
    }
    return !name[0] || model_find_picture(request, name, &map->file);
}

bool mtl_read(const ModelRequest *request, const char *path, Map *materials) {
    Load *load = request->load;
    Fields fields = {file_read_text(path, load->arena, load->diag, request->place), .diag = load->diag};
    ModelRequest beside = *request;
    beside.picture_folder = path_folder(path, load->arena);
    bool is_blenders = fields.file && strncmp(fields.file->text, "# Blender", strlen("# Blender")) == 0;
    Phong *phong = &(Phong){0};
    bool ok = fields.file != NULL;
    while (ok && fields_next_line(&fields)) {
        Place key = fields_next(&fields);
        PhongValue value = find_key(value_keys, key),
                   map = is_blenders && field_is(key, "map_refl") ? PHONG_METALNESS : find_key(map_keys, key);
        if (field_is(key, "newmtl")) {
            phong = arena_copy(load->arena, &(Phong){fields_rest(&fields, load->arena), .is_blenders = is_blenders},
                               sizeof *phong);
            map_put(materials, load->arena, phong->name, phong);
        } else if (value < PHONG_VALUES) {
            ok = read_value(&fields, value, phong);
        } else if (map < PHONG_VALUES && !(field_is(key, "disp") && phong->maps[map].file)) {
            ok = read_map(&beside, &fields, &phong->maps[map]);
        }
    }
    return ok;
}
