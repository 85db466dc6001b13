#include "image/ocio/bridge.h"

#include <OpenColorIO/OpenColorIO.h>

#include <strings.h>

namespace {

namespace ocio = OCIO_NAMESPACE;

// Configurations have no role for it, so it goes by the names in the common ones.
const char *linear_rec709(const ocio::Config &config) {
    for (const char *name : {"lin_rec709_scene", "lin_rec709_srgb", "lin_rec709", "Linear Rec.709 (sRGB)",
                             "Linear Rec.709", "Utility - Linear - sRGB", "lin_srgb", "Linear BT.709", "Linear"}) {
        if (config.getColorSpace(name)) {
            return name;
        }
    }
    return ocio::ROLE_SCENE_LINEAR;
}

ocio::ConstProcessorRcPtr find_view(const ocio::Config &config, OcioRequest *request) {
    const std::string wanted = request->view[0] ? request->view : config.getDefaultView(config.getDefaultDisplay());
    std::string known;
    for (int i = 0; i < config.getNumDisplays(); i++) { // the first is the default
        const char *display = config.getDisplay(i);
        for (int k = 0; k < config.getNumViews(display); k++) {
            const char *view = config.getView(display, k);
            if (strcasecmp(view, wanted.c_str()) == 0 ||
                strcasecmp((std::string(display) + "/" + view).c_str(), wanted.c_str()) == 0) {
                return config.getProcessor(linear_rec709(config), display, view, ocio::TRANSFORM_DIR_FORWARD);
            }
            known += i > 0 ? "" : (k > 0 ? ", " : "") + std::string(view);
        }
    }
    request->is_unknown = true;
    throw std::runtime_error("it has no view '" + wanted + "', only " + known);
}

void *open_transform(OcioRequest *request) {
    try {
        const ocio::ConstConfigRcPtr config = ocio::Config::CreateFromFile(request->config);
        const ocio::ConstProcessorRcPtr processor =
            request->view ? find_view(*config, request) : config->getProcessor(linear_rec709(*config), request->space);
        return new ocio::ConstCPUProcessorRcPtr(processor->getDefaultCPUProcessor());
    } catch (const std::exception &exception) {
        snprintf(request->error, sizeof request->error, "%s", exception.what());
        return nullptr;
    }
}

void apply_transform(const void *transform, float rgb[3]) {
    (*static_cast<const ocio::ConstCPUProcessorRcPtr *>(transform))->applyRGB(rgb);
}

void close_transform(void *transform) {
    delete static_cast<ocio::ConstCPUProcessorRcPtr *>(transform);
}

} // namespace

extern "C" __attribute__((visibility("default")))
const OcioBridge shoal_ocio_bridge = {open_transform, apply_transform, close_transform};
