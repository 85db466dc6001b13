// materials/tabulated/measured.h: a BRDF that was measured where a fitted microfacet model has its light (Dupuy and
// Jakob 2018).
//
// A facet's normal is a point of the unit square: the root of its polar angle, and its azimuth. The visible normals
// warp a uniform point to that, and the colours are stored by the uniform point, over the model's value.
#pragma once

#include "materials/tabulated/files.h"
#include "materials/tabulated/warp.h"

typedef struct ViewAxis {
    const float *angles; // rising
    int count;
} ViewAxis;

typedef struct Measured {
    Tabulated base;
    ViewAxis azimuths, polar_angles; // a slice for each pair of them
    Sheets normals, areas;           // the model's density, and its projected area by the view
    Sheets visible, luminance;       // warps
    Sheets colors;                   // three slices for each view
} Measured;

Vec4 measured_eval(const Tabulated *base, Vec3 view, float side, Vec3 direction);
Vec3 measured_draw(const Tabulated *base, Vec3 view, float side, Vec3 u);
