// formats/quake/materials/sky.h: skies, as shade trees that go by the direction of view.
#pragma once

#include "formats/quake/materials/bitmap.h"

// A shade tree with its mean.
typedef struct Paint {
    Node node; // or NO_NODE
    Vec3 mean;
} Paint;

// Quake's two drifting layers of cloud, from a texture that holds them side by side.
Paint sky_from_layers(Assets *assets, Texels texels);

// Six pictures whose names are `prefix` and rt, bk, lf, ft, up and dn. NO_NODE if none of them exists.
Paint sky_from_box(Assets *assets, const char *prefix);

// Where a ray meets Quake III's dome of cloud, in texture coordinates.
Node sky_cloud_uv(const Assets *assets);
