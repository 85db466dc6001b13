#include "render/denoise.h"

Image denoise_picture(const Picture *picture, Arena *arena, Diag *diag) {
    Image denoised;
    if (denoise_with_oidn(picture, arena, diag, &denoised)) {
        diag_note(diag, NO_PLACE, "denoised with Open Image Denoise");
        return denoised;
    }
    diag_note(diag, NO_PLACE, "denoised with the built-in filter, as Open Image Denoise 2 is not at hand");
    return denoise_built_in(picture, arena);
}
