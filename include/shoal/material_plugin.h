// shoal/material_plugin.h: all that a material plugin needs. See docs/plugins.md.
//
// A plugin is a shared library that defines one constant, and links to nothing of Shoal's:
//
//     const ShoalMaterial shoal_material = {.version = SHOAL_MATERIAL_VERSION, .name = "velvet", ...};
//
// Directions are of unit length, point away from the surface, and are in a frame whose x axis follows the surface's u
// direction and whose z axis is the normal on the viewer's side. So the view's z is positive, and a direction with a
// negative z crosses the surface. The functions run on many threads at once, and must keep no state of their own.
#ifndef SHOAL_MATERIAL_PLUGIN_H
#define SHOAL_MATERIAL_PLUGIN_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Changes whenever anything below does. Shoal refuses a plugin that was built with another.
#define SHOAL_MATERIAL_VERSION 1

enum {
    SHOAL_MATERIAL_MAX_PARAMETERS = 24,
    SHOAL_MATERIAL_DATA_SIZE = 256, // bytes, aligned to 16
};

// A direction, or a linear Rec. 709 colour.
typedef struct ShoalVec3 {
    float x, y, z;
} ShoalVec3;

typedef enum ShoalParameterKind { SHOAL_NUMBER, SHOAL_COLOR } ShoalParameterKind;

// A scene may give any parameter as a value, a texture or a program.
typedef struct ShoalParameter {
    const char *name;
    ShoalParameterKind kind;
    const char *fallback; // the default: one number, or three for a colour, as in "0.8 0.5 0.2"
    const char *doc;
    float min, max; // a value outside these is an error, and a texture is clamped to them
} ShoalParameter;

typedef struct ShoalScatter {
    ShoalVec3 value; // the BSDF times the absolute cosine of the direction
    float pdf;       // with which `sample` gives the direction, by solid angle
} ShoalScatter;

// The fractions of the light that a perfectly smooth surface reflects and refracts.
typedef struct ShoalSmooth {
    ShoalVec3 reflected, transmitted;
    float eta; // the index beyond the surface over the viewer's; 1 for a thin sheet
} ShoalSmooth;

typedef struct ShoalMaterial {
    uint32_t version;
    const char *name; // as in `Material "name"`: letters, digits, '_' and '-'
    const char *doc;
    const ShoalParameter *parameters; // ends with a zeroed row; may be NULL
    bool transmits;                   // whether any light crosses the surface

    // Fills `data` for one point of a surface, from one input for each parameter. A number is in all three components.
    // Runs only once if no parameter varies.
    void (*prepare)(const ShoalVec3 *inputs, void *data);

    // Roughly how much light the rough lobes scatter; without them, the surface's colour. It guides sampling,
    // denoising and styles.
    ShoalVec3 (*albedo)(const void *data);

    // The rough lobes: both functions, or neither. `u` holds three uniform numbers in [0, 1), and x and y are the best
    // spread for choosing a direction. `sample` returns false if it has none.
    ShoalScatter (*eval)(const void *data, ShoalVec3 view, ShoalVec3 direction);
    bool (*sample)(const void *data, ShoalVec3 view, ShoalVec3 u, ShoalVec3 *direction);

    // The perfect lobes, which also cast caustics; or NULL.
    ShoalSmooth (*smooth)(const void *data, ShoalVec3 view, bool viewer_is_inside);
} ShoalMaterial;

__attribute__((visibility("default"))) extern const ShoalMaterial shoal_material;

#ifdef __cplusplus
}
#endif

#endif
