// scene/media.h: finds the medium about a camera or a lamp for which the scene states none.
//
// Under an ocean it always does. Elsewhere it does if the settings say `finds_media`.
#pragma once

#include "scene/scene.h"

// These two need only the scene's aggregate, settings and flags.
const Medium *scene_medium_at(const Scene *scene, Vec3 position);
CameraMedia scene_camera_media(const Scene *scene);

// As `scene_medium_at`, whatever the settings say. Photons must start in the medium that camera paths arrive in.
const Medium *scene_medium_about(const Scene *scene, Vec3 position);

// The medium in which a ray of the camera starts.
const Medium *scene_camera_medium(const Scene *scene, const SingleRay *ray);
