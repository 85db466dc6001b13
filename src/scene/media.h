// scene/media.h: finds the region of a camera or a lamp, and its ambient medium if the scene states none.
//
// Under an ocean it always finds the medium. Elsewhere it does for lamps, and for the camera if the settings say
// `finds_media`.
#pragma once

#include "scene/scene.h"

// It needs only the scene's aggregate, regions, settings and flags. The others need its result too.
CameraMedia scene_camera_media(const Scene *scene);

// The id of the camera's ambient medium.
int32_t scene_camera_ambient(const Scene *scene);

// In which a ray of the camera starts.
int32_t scene_camera_region(const Scene *scene, const SingleRay *ray);

// As a RegionFinder. Photons must start in the region that camera paths arrive in.
int32_t scene_lamp_region(const Scene *scene, const Medium *stated, Vec3 position, const Geometry *on);
