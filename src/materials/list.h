// materials/list.h: the built-in materials.
#pragma once

// A new material is a file in types/ and a line here.
// clang-format off
#define MATERIALS(X) \
    X(openpbr) \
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
    X(holdout) \
    X(shadowcatcher) \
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
