// shoal/shoal.h: Shoal as a library: load a scene, render it, stylise the picture and read its pixels.
//
// Nothing here exits or keeps memory after its `_free`. A call that fails says why through the messages, and
// returns NULL or false. Use each scene from one thread at a time; a picture never changes, so any thread may use it.
//
// Each options struct starts with its own size, so that later versions can add members. Set that, and leave zero
// whatever you do not need: `ShoalRenderOptions options = {.size = sizeof options, .samples = 64};`. NULL is all zeros.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SHOAL_API __attribute__((visibility("default")))

typedef struct ShoalScene ShoalScene;
typedef struct ShoalPicture ShoalPicture;

// Such as "0.2.0".
SHOAL_API const char *shoal_version(void);

typedef enum ShoalSeverity { SHOAL_NOTE, SHOAL_WARNING, SHOAL_ERROR } ShoalSeverity;

typedef struct ShoalLoadOptions {
    size_t size;
    // Gets the messages about this scene and its pictures, on the calling thread. It must not call Shoal.
    // Without it, warnings and errors go to standard error.
    void (*on_message)(void *user, ShoalSeverity severity, const char *message);
    void *user;
    int threads;                       // for all work on this scene and its pictures; 0 for OpenMP's choice
    int width, height;                 // 0 for the scene's own
    const char *integrator;            // "photon" or "path"; NULL for the scene's own
    const char *const *games;          // Quake folders and archives, ending with NULL; later ones win
    const char *const *plugin_folders; // of material plugins, ending with NULL
    const char *const *allow;          // further folders that the scene and its styles may read, ending with NULL
    bool stand_ins;                    // as with --stand-ins
    const char *const *defines;        // each as in "depth=5", ending with NULL
    const char *camera, *pose;         // as with --camera and --pose; or NULL
    bool transparent;                  // as with --transparent
} ShoalLoadOptions;

// Loads a scene file, a Quake map or model, or a mesh file.
SHOAL_API ShoalScene *shoal_scene_load(const char *path, const ShoalLoadOptions *options);

// Loads a scene from its text. The names in it start at `folder`, or with NULL at the working folder.
SHOAL_API ShoalScene *shoal_scene_load_text(const char *text, const char *folder, const ShoalLoadOptions *options);

SHOAL_API void shoal_scene_free(ShoalScene *scene); // may be NULL; its pictures live on

// Zero leaves each as it is.
typedef struct ShoalCamera {
    size_t size;
    const double *eye, *target; // three numbers each; both or neither
    double fov;                 // in degrees, across the shorter side
    double focus;               // a distance
    const double *aperture;     // the lens's radius
} ShoalCamera;

// For all later renders.
SHOAL_API bool shoal_scene_set_camera(ShoalScene *scene, const ShoalCamera *camera);

// With no limit given, a render takes the scene's number of samples. Otherwise it stops at the first limit met.
typedef struct ShoalRenderOptions {
    size_t size;
    // Called after each pass, on the calling thread, with the fraction of the work that is done.
    // Returning false cancels the render, which then gives the picture so far.
    bool (*on_progress)(void *user, double fraction);
    void *user;
    int samples;    // a pixel
    double seconds; // of tracing
    double noise;   // relative error, as with --noise
    uint32_t seed;  // 0 for the scene's own
    bool is_frame;  // of an animation: the shutter is then open for an instant, unless the scene sets it
    double time;    // in seconds
    bool layers;    // keep the layers of ShoalLayer
    bool guides;    // trace what every style needs; without this, only what the scene's own style does
    bool denoise;
    // While this is not zero, the render ends at once, with the passes that are whole, no denoising and no guides; with
    // no pass, it gives NULL and no message. Any thread may set it. May be NULL.
    const volatile int *cancel;
    bool no_denoise; // even if the scene asks for it
    bool light_groups;
} ShoalRenderOptions;

// Gives the photoreal picture. A scene may be rendered any number of times, and reads no file again.
SHOAL_API ShoalPicture *shoal_render(ShoalScene *scene, const ShoalRenderOptions *options);

// Makes a new picture from a rendered one, without tracing. `style` is a preset, a file, or NULL for the scene's own.
// `settings` are as in "lines.width=2", and end with NULL; or it is NULL itself.
SHOAL_API ShoalPicture *shoal_stylize(const ShoalPicture *picture, const char *style, const char *const *settings);

// Reads a saved trace, or any picture. Of the options, only the messages, the threads and `allow` count.
SHOAL_API ShoalPicture *shoal_picture_read(const char *path, const ShoalLoadOptions *options);

// The same from a copy of linear values, as a display should show them: 3 channels, or 4 with a straight alpha.
SHOAL_API ShoalPicture *shoal_picture_create(int width, int height, int channels, const float *values,
                                             const ShoalLoadOptions *options);

typedef enum ShoalLayer {
    SHOAL_LAYER_SHOWN,  // with the film's look and any style: encode it as sRGB to display it
    SHOAL_LAYER_LINEAR, // as in an EXR: without the look, unless it is styled
    // The rest need `layers`. The first four add up to the picture.
    SHOAL_LAYER_DIRECT,
    SHOAL_LAYER_INDIRECT,
    SHOAL_LAYER_CAUSTIC,
    SHOAL_LAYER_INSCATTER,
    SHOAL_LAYER_ALBEDO,
    SHOAL_LAYER_NORMAL,
    SHOAL_LAYER_DEPTH, // one channel, like the next; all others have three
    SHOAL_LAYER_ALPHA, // of what is shown, which is not multiplied by it; only in a transparent picture
} ShoalLayer;

// Linear Rec. 709 values, row by row from the top, channels interleaved. They live as long as the picture.
typedef struct ShoalPixels {
    int width, height, channels;
    const float *values; // NULL if the picture lacks the layer
} ShoalPixels;

SHOAL_API ShoalPixels shoal_picture_pixels(const ShoalPicture *picture, ShoalLayer layer);

// The channels that its EXR would have, such as "R" or "glossy.G", from index 0 until the name is NULL.
typedef struct ShoalChannel {
    const char *name;
    const float *values; // row by row from the top
    size_t stride;       // from one pixel to the next, in values
} ShoalChannel;

SHOAL_API ShoalChannel shoal_picture_channel(const ShoalPicture *picture, size_t index);

// How many samples a pixel it has, at most.
SHOAL_API int shoal_picture_samples(const ShoalPicture *picture);

// Writes an .exr, .png or .jpg, and replaces `path` in one step. An EXR keeps any layers and guides. It refuses to
// replace a file that the scene or the style has read.
SHOAL_API bool shoal_picture_write(const ShoalPicture *picture, const char *path);

SHOAL_API void shoal_picture_free(ShoalPicture *picture); // may be NULL

#ifdef __cplusplus
}
#endif
