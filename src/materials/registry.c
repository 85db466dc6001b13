#include "materials/type.h"

// A new material is a file in types/ and a line here.
// clang-format off
#define MATERIALS(X) \
    X(diffuse) \
    X(diffusetransmission) \
    X(conductor) \
    X(dielectric) \
    X(thindielectric) \
    X(coateddiffuse) \
    X(coatedconductor) \
    X(subsurface) \
    X(shader) \
    X(interface) \
    X(matte) \
    X(plastic) \
    X(metal) \
    X(mirror) \
    X(glass) \
    X(uber) \
    X(substrate) \
    X(translucent) \
    X(kdsubsurface) \
    X(disney) \
    X(hair) \
    X(measured) \
    X(fourier)
// clang-format on

#define DECLARE(name) extern const MaterialType material_##name;
#define LIST(name) &material_##name.info,

MATERIALS(DECLARE)

const Registry material_registry = {
    .what = "material",
    .types = (const TypeInfo *const[]){MATERIALS(LIST) NULL},
    .shared =
        (const ParamSpec[]){
            {"displacement", PARAM_FLOAT_TEXTURE, NULL, "Height of bumps, in world units. It turns the normal only."},
            {"normalmap", PARAM_COLOR_TEXTURE, NULL, "File or texture of tangent-space normals; it overrides bump."},
            {"emission", PARAM_COLOR_TEXTURE, NULL, "Radiance given off on both sides."},
            {"opacity", PARAM_COLOR_TEXTURE, NULL, "Chance that a ray stops here: 0 cuts a hole. 1 if not given."},
            {0},
        },
};
