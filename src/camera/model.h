// camera/model.h: the inside of a Camera. Private to this folder.
#pragma once

#include "camera/filter.h"
#include "camera/optics.h"

enum { POSE_STEPS = 32 };

struct Camera {
    Optics optics;
    float width, spread; // as in CameraRay, at the picture's centre
    float open_time, open_seconds;
    bool moves;
    Transform to_camera;
    Transform poses[POSE_STEPS + 1]; // evenly spaced while the shutter is open
    Filter filter;
};
