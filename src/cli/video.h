// cli/video.h: turns an animation's frames into a video, through an installed ffmpeg.
//
// On failure, these report and return false.
#pragma once

#include "render/destinations.h"

typedef struct Video {
    const char *path;
    const char *folder, *pattern; // of its frames, which wait there so that a stopped render can go on
} Video;

bool video_is_one(const char *path);

// With `destinations`, also claims the file, makes the folder and checks that ffmpeg can write this kind.
MUST_USE bool video_plan(const char *path, Destinations *destinations, Arena *arena, Video *video);

// Writes the video, and then deletes its frames.
MUST_USE bool video_finish(const Video *video, int first, int last, double rate, const Destinations *destinations);
