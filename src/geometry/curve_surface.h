// geometry/curve_surface.h: points on curves, in two steps. Private to this folder.
#pragma once

#include "geometry/aggregate.h"

// In the object's space, with details: the point on the axis, and a `dpdv` as long as the curve is wide.
void curve_find_axis(const Hit *hit, Surface *surface) PER_WIDTH(curve_find_axis);

// Once that is in the world: turns it to face the view.
void curve_face_view(const Aggregate *aggregate, const Hit *hit, Surface *surface) PER_WIDTH(curve_face_view);
