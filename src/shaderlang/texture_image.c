// The textures that name a file.
#include "shaderlang/picture.h"
#include "shaderlang/texture_types.h"

#include <strings.h>

// A gamma of 0 leaves the choice to the file's format.
static MipEncoding chosen_encoding(TextureSetup *setup) {
    const char *name = params_string(setup->params, "encoding");
    MipEncoding encoding = {.gamma = 1};
    if (!name) {
        bool has_gamma = params_given(setup->params, "gamma");
        encoding.is_srgb = has_gamma && params_bool(setup->params, "gamma");
        return has_gamma ? encoding : (MipEncoding){0};
    }
    const size_t prefix = strlen("gamma ");
    double power = 0;
    if (strncasecmp(name, "gamma ", prefix) == 0 && number_parse(name + prefix, strlen(name + prefix), &power) &&
        power >= 0.1 && power <= 10) {
        encoding.gamma = (float)power;
    } else if (strcasecmp(name, "sRGB") == 0) {
        encoding.is_srgb = true;
    } else if (strcasecmp(name, "linear") != 0) {
        diag_error(setup->load->diag, params_place(setup->params, "encoding"),
                   "unknown encoding '%s'; expected sRGB, linear, or a power from 0.1 to 10 as in 'gamma 2.2'", name);
        setup->failed = true;
    }
    return encoding;
}

static Node make_imagemap(TextureSetup *setup) {
    Graph *graph = setup->graph;
    const Params *params = setup->params;
    const ParamSpec *table = texture_imagemap.info.params;
    bool is_color = setup->is_color && !params_given(params, "channel");
    bool is_luma = strcmp(params_string(params, "channel"), "luma") == 0;
    PictureChannel channel = is_color  ? PICTURE_COLOR
                             : is_luma ? PICTURE_MEAN
                                       : (PictureChannel)params_choice(params, table, "channel");
    PictureEncoding encoding = {chosen_encoding(setup), channel != PICTURE_ALPHA, is_luma};
    TexturePicture *picture =
        picture_find(setup->load, params_string(params, "filename"), encoding, params_place(params, "filename"));
    if (!picture) {
        setup->failed = true;
        return NO_NODE;
    }
    PictureView view = {
        .picture = picture,
        .channel = channel,
        .sampler = {.wrap = params_choice(params, table, "wrap"),
                    .nearest = strcmp(params_string(params, "filter"), "point") == 0,
                    .max_anisotropy = maxf(params_float(params, "maxanisotropy"), 1)},
    };
    Node value = picture_node(graph, view, texture_coordinates(setup));
    value = NODE(graph, multiply, value, texture_number(setup, "scale"));
    if (params_bool(params, "invert")) {
        value = NODE(graph, max, NODE(graph, subtract, graph_scalar(graph, 1), value), graph_scalar(graph, 0));
    }
    return value;
}

const TextureType texture_imagemap = {
    .info =
        {"imagemap", "A picture, with v = 0 at its bottom row, filtered over the ray's footprint.",
         (const ParamSpec[]){
             {.name = "filename",
              .kind = PARAM_STRING,
              .required = true,
              .doc = "Any picture that OpenImageIO reads. `<UDIM>` stands for the number of a tile."},
             {.name = "wrap",
              .kind = PARAM_STRING,
              .fallback = "repeat",
              .choices = "repeat clamp black octahedralsphere",
              .doc = "What lies outside the picture."},
             {.name = "filter",
              .kind = PARAM_STRING,
              .fallback = "bilinear",
              .choices = "point bilinear trilinear ewa EWA",
              .doc = "point shows magnified texels as squares. The others all get one anisotropic filter."},
             {.name = "maxanisotropy",
              .kind = PARAM_FLOAT,
              .fallback = "8",
              .doc = "The most that the filter is stretched, up to 4 over half a pixel."},
             {.name = "encoding",
              .kind = PARAM_STRING,
              .doc = "sRGB, linear, or as in 'gamma 2.2'. By default, integer formats are sRGB and the rest linear."},
             {.name = "gamma", .kind = PARAM_BOOL, .doc = "pbrt-v3's choice between sRGB and linear."},
             {.name = "channel",
              .kind = PARAM_STRING,
              .fallback = "auto",
              .choices = "auto mean luminance red green blue alpha luma",
              .doc = "What a float texture reads. auto is pbrt-v4's: the alpha, decoded like a colour, if any texel is "
                     "not opaque, else the mean. luma is pbrt-v3's: the luminance, taken before decoding."},
             {.name = "scale", .kind = PARAM_FLOAT, .fallback = "1", .doc = "Multiplies the value."},
             {.name = "invert", .kind = PARAM_BOOL, .fallback = "false", .doc = "Gives 1 minus the scaled value."},
             {.name = "trilinear", .kind = PARAM_BOOL},
             {0},
         }},
    .make = make_imagemap,
};

static Node make_ptex(TextureSetup *setup) {
    if (!load_stand_in(setup->load, setup->params->place, "a Ptex texture", "mid grey takes its place")) {
        return NO_NODE;
    }
    return graph_scalar(setup->graph, 0.5f * params_float(setup->params, "scale"));
}

const TextureType texture_ptex = {
    .info = {"ptex", "An error, or with `--stand-ins` mid grey. The file is not read.",
             (const ParamSpec[]){
                 {.name = "scale", .kind = PARAM_FLOAT, .fallback = "1", .doc = "Multiplies the value."},
                 {.name = "filename", .kind = PARAM_STRING},
                 {.name = "encoding", .kind = PARAM_STRING},
                 {.name = "gamma", .kind = PARAM_FLOAT},
                 {0},
             }},
    .make = make_ptex,
};
