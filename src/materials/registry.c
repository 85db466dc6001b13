#include "materials/type.h"

#define LIST(name) &material_##name.info,

const Registry material_registry = {
    .what = "material",
    .types = (const TypeInfo *const[]){MATERIALS(LIST) NULL},
    .shared =
        (const ParamSpec[]){
            {"displacement", PARAM_FLOAT_TEXTURE, NULL, "Height of bumps, in world units. It turns the normal only."},
            {"normalmap", PARAM_COLOR_TEXTURE, NULL, "File or texture of tangent-space normals; it overrides bump."},
            {"bumpframe", PARAM_STRING, "true",
             "On a mesh with normals, pbrt measures a texture's bumps in a frame of its own, and never mirrors a "
             "normal map. Its materials default to that.",
             .choices = "true pbrt-v3 pbrt-v4"},
            {"emission", PARAM_COLOR_TEXTURE, NULL, "Radiance given off on both sides."},
            {"opacity", PARAM_COLOR_TEXTURE, NULL, "Chance that a ray stops here: 0 cuts a hole. 1 if not given."},
            {"priority", PARAM_INT, "0",
             "Above 0, the shape is a closed solid whose index is against vacuum. Where solids overlap, the highest is "
             "there.",
             .max = 1e6f},
            {0},
        },
};
