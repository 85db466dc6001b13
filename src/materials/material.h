// materials/material.h: materials, which turn a surface point into a Bsdf. Once made, safe from any thread.
#pragma once

#include "base/registry.h"
#include "materials/bsdf.h"
#include "media/medium.h"

extern const Registry material_registry;

// The same, with the load's plugins.
const Registry *materials_of(const Load *load);

// A medium that a material puts inside its shapes, in OpenPBR's terms.
enum { FILLING_COLOR, FILLING_DEPTH, FILLING_SCATTER, FILLING_G, FILLING_OUTPUTS };
typedef struct Filling {
    const Shader *shader; // with those outputs
    // These are set when the scene is frozen.
    Medium *medium;
    bool has_own_color; // `lightest` is given, and what the colour has beyond it tints the surface
    Vec3 lightest;      // the most of each channel of the colour
} Filling;

// What a material stands for in the photograph that a render is put over.
typedef enum StandsFor { STANDS_FOR_NOTHING, STANDS_FOR_HOLE, STANDS_FOR_GROUND } StandsFor;

typedef struct Material {
    const struct MaterialType *type;
    const char *name;  // for styles: the scene's name for it, else its type's. Loaders may set it
    const char *group; // for styles: "model", "wall", "water" or "sky" where a loader knows; else NULL
    Place place;       // of its definition, if it has one in a scene
    unsigned lobes;    // every LobeFlag that it may have anywhere
    bool is_interface; // only a boundary between media: rays and shadow rays go straight through
    StandsFor stands_for;
    bool is_shiny;      // it has a highlight or a perfect lobe
    bool is_uniform;    // it scatters alike everywhere
    bool needs_detail;  // reads a surface's uv, tangents, colour or object position
    float eta;          // its index of refraction where that is one number, else 0
    float dispersion;   // its index in blue less that in red, at 486 and 656 nm; a typical value where that varies
    int priority;       // above 0, its shapes are solids; see scene/regions.h
    Filling *filling;   // or NULL
    Node emission;      // radiance that it gives off, or NO_NODE
    bool emits_outward; // only; otherwise on both sides
    Node opacity;       // the probability that a ray stops at it, or NO_NODE for always
    int mix_depth;      // of mixes within mixes; 0 for any other material
    const struct MaterialProgram *program; // private to this folder
} Material;

// Binds `params` and makes the material in the load's arena, or reports and returns NULL.
MUST_USE Material *material_create(Load *load, const char *type, Params *params);

// `second` where `amount` is 1 and `first` where it is 0, at random.
MUST_USE Material *material_mix(Load *load, const Material *first, const Material *second, Node amount, Place place);

// Once all those that shapes have are marked, the others' pictures need not be read. Those must never be shaded.
void material_mark_used(const Material *material);
void materials_release_unused(Load *load);

// As `shader_each_picture`.
void material_each_picture(const Material *material, void (*each)(void *user, struct TexturePicture *picture),
                           void *user);

// Reports that mixes are nested past the limit, and returns false.
bool material_refuse_nesting(Diag *diag, Place place);

// A mix may be another material in each lane. This steps through those that it comes to.
typedef struct MaterialChoice {
    const Material *materials PER_LANE;
    Float u;
    Mask left;
    Mask lanes; // that chose the last one
} MaterialChoice;

// `u` is uniform.
static ALWAYS_INLINE void material_choice_start(const Material *material, Float u, Mask active,
                                                MaterialChoice *choice) {
    for (int i = 0; i < LANES; i++) {
        LANE(choice->materials, i) = material;
    }
    choice->u = u;
    choice->left = active;
}

// Never a mix. NULL when no lane is left.
const Material *material_choose(MaterialChoice *choice, const Surface *surface) PER_WIDTH(material_choose);

// Runs the shade trees, bump and normal map of a material that is no mix. With more than one lane, `bsdf` must be
// zeroed or have been used before: what it holds of a uniform material is kept.
void material_shade(const Material *material, const Surface *surface, Mask active, Bsdf *bsdf)
    PER_WIDTH(material_shade);

#if LANES == 1
// Both of the above.
static inline void material_bsdf(const Material *material, const Surface *surface, float u, Bsdf *bsdf) {
    MaterialChoice choice = {material, u, true};
    material_shade(material_choose(&choice, surface), surface, true, bsdf);
}
#endif
