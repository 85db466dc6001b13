#include "shapes/shape.h"

// A new shape is a file in this folder and a line here.
// clang-format off
#define SHAPES(X) \
    X(trianglemesh) \
    X(bilinearmesh) \
    X(loopsubdiv) \
    X(curve) \
    X(nurbs) \
    X(heightfield) \
    X(sphere) \
    X(disk) \
    X(cylinder) \
    X(cone) \
    X(paraboloid) \
    X(hyperboloid) \
    X(ocean)
// clang-format on

#define DECLARE(name) extern const ShapeType shape_##name;
#define LIST(name) &shape_##name.info,

SHAPES(DECLARE)

const Registry shape_registry = {
    .what = "shape",
    .types = (const TypeInfo *const[]){SHAPES(LIST) NULL},
    .shared =
        (const ParamSpec[]){
            {"alpha", PARAM_FLOAT_TEXTURE, .doc = "The probability that a ray stops at the surface; 0 cuts a hole."},
            {"shadowalpha", PARAM_FLOAT_TEXTURE,
             .doc = "From pbrt-v3: the probability that a shadow ray stops there too. 0 casts no shadow."},
            {"deform", PARAM_COLOR_TEXTURE,
             .doc = "An offset for each vertex, in the shape's space. A scalar moves it along the normal. An `ocean` "
                    "has no "
                    "vertices, and refuses it."},
            {"name", PARAM_STRING, .doc = "For Cryptomatte, outlines and styles."},
            {"camera", PARAM_BOOL, "true", "Whether the camera sees it directly."},
            {"reflections", PARAM_BOOL, "true", "Whether it shows in mirrors, through glass and in highlights."},
            {"shadows", PARAM_BOOL, "true", "Whether it casts shadows."},
            {"edgelength", PARAM_FLOAT, .min = 1e-9f, .max = INFINITY,
             .doc = "Before it is deformed, edges longer than this in the world are split."},
            {0},
        },
};
