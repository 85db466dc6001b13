// Calls Open Image Denoise through its C interface, which is found at run time: Shoal builds without it.
#include "render/denoise.h"

#include <dlfcn.h>

#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#define LIBRARY_NAME "libOpenImageDenoise.so.2"

enum { OIDN_DEVICE_CPU = 1, OIDN_FORMAT_FLOAT3 = 3 };

typedef struct Oidn {
    void *(*new_device)(int type);
    void (*set_device_int)(void *device, const char *name, int value);
    void (*set_device_bool)(void *device, const char *name, bool value);
    void (*commit_device)(void *device);
    int (*get_device_error)(void *device, const char **message);
    void (*release_device)(void *device);
    void *(*new_filter)(void *device, const char *type);
    void (*set_image)(void *filter, const char *name, void *pixels, int format, size_t width, size_t height,
                      size_t offset, size_t pixel_stride, size_t row_stride);
    void (*set_filter_bool)(void *filter, const char *name, bool value);
    void (*set_filter_float)(void *filter, const char *name, float value);
    void (*commit_filter)(void *filter);
    void (*execute_filter)(void *filter);
    void (*release_filter)(void *filter);
} Oidn;

static bool find_functions(void *library, Oidn *oidn) {
    static const char *const names[] = {
        "oidnNewDevice",     "oidnSetDeviceInt",  "oidnSetDeviceBool",        "oidnCommitDevice",  "oidnGetDeviceError",
        "oidnReleaseDevice", "oidnNewFilter",     "oidnSetSharedFilterImage", "oidnSetFilterBool", "oidnSetFilterFloat",
        "oidnCommitFilter",  "oidnExecuteFilter", "oidnReleaseFilter",
    };
    void *functions[COUNT_OF(names)];
    _Static_assert(sizeof functions == sizeof *oidn, "one name for each member, in order");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        functions[i] = dlsym(library, names[i]);
        if (!functions[i]) {
            return false;
        }
    }
    memcpy(oidn, functions, sizeof *oidn);
    return true;
}

// A build from conda may need a newer C++ runtime than the one that Embree has already loaded. Only then does it get a
// namespace of its own, because TBB can crash glibc's loader in one. The library is opened once and kept.
static void *open_library(const char *path) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static void *kept;
    pthread_mutex_lock(&lock);
    kept = kept ? kept : dlopen(path, RTLD_NOW | RTLD_LOCAL);
    kept = kept ? kept : dlmopen(LM_ID_NEWLM, path, RTLD_NOW | RTLD_LOCAL);
    void *library = kept;
    pthread_mutex_unlock(&lock);
    return library;
}

// `place` is a prefix or a folder. Gives `otherwise` if the library is not there.
static const char *library_in(const char *place, const char *otherwise, Arena *arena) {
    const char *path = arena_format(arena, "%s/lib/" LIBRARY_NAME, place);
    path = access(path, F_OK) == 0 ? path : arena_format(arena, "%s/" LIBRARY_NAME, place);
    return access(path, F_OK) == 0 ? path : otherwise;
}

static void *find_library(Arena *arena, Diag *diag) {
    const char *named = getenv("SHOAL_OIDN");
    const char *conda = getenv("CONDA_PREFIX");
    bool is_named = named && named[0];
    if (is_named && strcmp(named, "none") == 0) {
        return NULL;
    }
    const char *home = getenv("HOME");
    const char *own =
        home ? library_in(arena_format(arena, "%s/.local/share/shoal/oidn", home), LIBRARY_NAME, arena) : LIBRARY_NAME;
    void *library = open_library(is_named ? library_in(named, named, arena)
                                 : conda  ? library_in(conda, own, arena)
                                          : own);
    if (!library && is_named) {
        diag_warning(diag, NO_PLACE, "cannot load Open Image Denoise from SHOAL_OIDN: %s", dlerror());
    }
    return library;
}

static void set_image(const Oidn *oidn, void *filter, const char *name, const Image *image) {
    oidn->set_image(filter, name, image->pixels, OIDN_FORMAT_FLOAT3, image->width, image->height, 0, 0, 0);
}

// Haze hides a surface's features as it hides its colour. Otherwise the edge of the last one would be drawn as a
// horizon.
static Image hazy(const Picture *picture, const Image *feature, float haze, Arena *arena) {
    Image copy = image_copy(feature, arena);
    for (size_t i = 0; i < 3 * image_area(&copy); i++) {
        copy.pixels[i] = lerp(haze, copy.pixels[i], picture->doubts.pixels[i / 3 * DOUBTS + DOUBT_CLEARNESS]);
    }
    return copy;
}

// With a scale of its own choosing, frames would flicker and crops would not fit together.
static void run_filter(const Oidn *oidn, void *device, const Picture *picture, const Image features[2], float gain,
                       const Image *denoised) {
    void *filter = oidn->new_filter(device, "RT");
    set_image(oidn, filter, "color", &picture->color);
    set_image(oidn, filter, "albedo", &features[0]);
    set_image(oidn, filter, "normal", &features[1]);
    set_image(oidn, filter, "output", denoised);
    oidn->set_filter_bool(filter, "hdr", true);
    oidn->set_filter_float(filter, "inputScale", gain);
    oidn->commit_filter(filter);
    oidn->execute_filter(filter);
    oidn->release_filter(filter);
}

bool denoise_with_oidn(const Picture *picture, float gain, Arena *arena, Diag *diag, Image *denoised) {
    void *library = find_library(arena, diag);
    Oidn oidn;
    if (!library || !find_functions(library, &oidn)) {
        return false;
    }
    *denoised = image_create(arena, picture->color.width, picture->color.height, 3);
    Arena *scratch = arena_create(arena);
    const Image features[] = {hazy(picture, &picture->albedo, 0.5f, scratch),
                              hazy(picture, &picture->normal, 0, scratch)};
    void *device = oidn.new_device(OIDN_DEVICE_CPU);
    if (device) {
        oidn.set_device_int(device, "numThreads", omp_get_max_threads());
        oidn.set_device_bool(device, "setAffinity", false);
        oidn.commit_device(device);
        run_filter(&oidn, device, picture, features, gain, denoised);
    }
    const char *message = NULL;
    bool succeeded = oidn.get_device_error(device, &message) == 0 && device;
    if (!succeeded) {
        diag_warning(diag, NO_PLACE, "Open Image Denoise failed: %s", message ? message : "it has no device");
    }
    if (device) {
        oidn.release_device(device);
    }
    arena_destroy(scratch);
    return succeeded;
}
