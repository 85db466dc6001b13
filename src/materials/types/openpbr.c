#include "materials/openpbr_setup.h"

#define FRACTION_ROW(name, fallback, doc)                                                                              \
    { name, PARAM_FLOAT_TEXTURE, fallback, doc, .max = 1 }
#define COLOR_ROW(name, fallback, doc)                                                                                 \
    { name, PARAM_COLOR_TEXTURE, fallback, doc }
#define NUMBER_ROW(name, fallback, doc)                                                                                \
    { name, PARAM_FLOAT_TEXTURE, fallback, doc }

static const ParamSpec params[] = {
    [BASE_WEIGHT] = FRACTION_ROW("base_weight", "1", "Multiplies the base's colour."),
    [BASE_COLOR] = COLOR_ROW("base_color", "0.8", "The diffuse colour, and a metal's head-on."),
    [BASE_METALNESS] = FRACTION_ROW("base_metalness", "0", "How much of the base is metal."),
    [BASE_DIFFUSE_ROUGHNESS] = FRACTION_ROW("base_diffuse_roughness", "0", "Flattens diffuse shading, as on clay."),
    [SPECULAR_WEIGHT] =
        NUMBER_ROW("specular_weight", "1", "Multiplies the head-on reflectance, by changing the index."),
    [SPECULAR_COLOR] = COLOR_ROW("specular_color", "1", "Tints the highlight, or a metal's edge."),
    [SPECULAR_ROUGHNESS] = FRACTION_ROW("specular_roughness", "0.3", "The square root of the highlight's width."),
    [SPECULAR_ANISOTROPY] = FRACTION_ROW("specular_roughness_anisotropy", "0", "Stretches it along the tangent."),
    [SPECULAR_IOR] = NUMBER_ROW("specular_ior", "1.5", "The base's index of refraction."),
    [TRANSMISSION_WEIGHT] = FRACTION_ROW("transmission_weight", "0", "How much of what is not metal is glass."),
    [TRANSMISSION_COLOR] = COLOR_ROW("transmission_color", "1", "What the glass leaves of white light."),
    [TRANSMISSION_DEPTH] = NUMBER_ROW("transmission_depth", "0", "Over this distance inside; if 0, at its surface."),
    [TRANSMISSION_SCATTER] = COLOR_ROW("transmission_scatter", "0", "Scattering over that distance."),
    [TRANSMISSION_G] = NUMBER_ROW("transmission_scatter_anisotropy", "0", "How far forward it scatters, from -1 to 1."),
    [DISPERSION_SCALE] = FRACTION_ROW("transmission_dispersion_scale", "0", "Multiplies the dispersion."),
    [DISPERSION_ABBE] = NUMBER_ROW("transmission_dispersion_abbe_number", "20", "Abbe's number at a scale of 1."),
    [SUBSURFACE_WEIGHT] = FRACTION_ROW("subsurface_weight", "0", "How much of the rest scatters beneath the surface."),
    [SUBSURFACE_COLOR] = COLOR_ROW("subsurface_color", "0.8", "Its colour where it is deep."),
    [SUBSURFACE_RADIUS] = NUMBER_ROW("subsurface_radius", "1", "Its mean free path, in scene units."),
    [SUBSURFACE_RADIUS_SCALE] = COLOR_ROW("subsurface_radius_scale", "1 0.5 0.25", "Multiplies that in each channel."),
    [SUBSURFACE_G] = NUMBER_ROW("subsurface_scatter_anisotropy", "0", "How far forward it scatters, from -1 to 1."),
    [COAT_WEIGHT] = FRACTION_ROW("coat_weight", "0", "How much is under a coat."),
    [COAT_COLOR] = COLOR_ROW("coat_color", "1", "What the coat leaves of light that goes straight down and up."),
    [COAT_ROUGHNESS] = FRACTION_ROW("coat_roughness", "0", "The square root of the width of its highlight."),
    [COAT_ANISOTROPY] = FRACTION_ROW("coat_roughness_anisotropy", "0", "Stretches that along the coat's tangent."),
    [COAT_IOR] = NUMBER_ROW("coat_ior", "1.6", "The coat's index of refraction."),
    [COAT_DARKENING] = FRACTION_ROW("coat_darkening", "1", "How much of a real coat's darkening to keep."),
    [FUZZ_WEIGHT] = FRACTION_ROW("fuzz_weight", "0", "How much is covered in fibres or dust."),
    [FUZZ_COLOR] = COLOR_ROW("fuzz_color", "1", "Their colour."),
    [FUZZ_ROUGHNESS] = FRACTION_ROW("fuzz_roughness", "0.5", "From a velvet's rim to dust."),
    [FILM_WEIGHT] = FRACTION_ROW("thin_film_weight", "0", "How much of the base has an iridescent film."),
    [FILM_THICKNESS] = NUMBER_ROW("thin_film_thickness", "0.5", "In micrometres."),
    [FILM_IOR] = NUMBER_ROW("thin_film_ior", "1.4", "The film's index of refraction."),
    [EMISSION_LUMINANCE] = NUMBER_ROW("emission_luminance", "0", "In nits: 1000 is a radiance of 1."),
    [EMISSION_COLOR] = COLOR_ROW("emission_color", "1", "Multiplies that."),
    [GEOMETRY_OPACITY] = FRACTION_ROW("geometry_opacity", "1", "The probability that a ray stops here."),
    [GEOMETRY_NORMAL] = COLOR_ROW(
        "geometry_normal", NULL, "The base's normal. A texture is a tangent-space map; anything else is in the world."),
    [GEOMETRY_TANGENT] = COLOR_ROW("geometry_tangent", NULL, "Its tangent, likewise; otherwise along u."),
    [GEOMETRY_COAT_NORMAL] = COLOR_ROW("geometry_coat_normal", NULL, "The coat's normal; otherwise it is not bumped."),
    [GEOMETRY_COAT_TANGENT] = COLOR_ROW("geometry_coat_tangent", NULL, "The coat's tangent."),
    {"geometry_thin_walled", PARAM_BOOL, "false", "A sheet with no inside: a pane, a leaf or a bubble."},
    {0},
};

const MaterialType material_openpbr = {
    .info = {"openpbr", "The OpenPBR Surface 1.1: metal, glass, subsurface and paint, under film, coat and fuzz.",
             params},
    .setup = openpbr_setup,
    .prepare = openpbr_prepare,
};
