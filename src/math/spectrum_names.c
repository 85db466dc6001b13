// The spectra and colour spaces that scene files may name.
#include "math/spectrum.h"

#include <strings.h>

// Fresnel's law is not linear, so a metal's index is not the colour of its measured spectrum. Each channel's eta and
// k are instead the least-squares fit to the colour that the measured metal reflects in D65, over all angles.
static const struct {
    const char *name;
    Vec3 color;
} named_spectra[] = {
    {"metal-Ag-eta", {0.1292f, 0.1253f, 0.1513f}},   {"metal-Ag-k", {4.1080f, 3.3511f, 2.4126f}},
    {"metal-Al-eta", {1.4285f, 0.9292f, 0.5914f}},   {"metal-Al-k", {7.7389f, 6.6045f, 5.3640f}},
    {"metal-Au-eta", {0.0577f, 0.4066f, 1.5718f}},   {"metal-Au-k", {9.1982f, 2.3466f, 1.7199f}},
    {"metal-Cu-eta", {0.1670f, 0.9766f, 1.2113f}},   {"metal-Cu-k", {3.6396f, 2.6214f, 2.3665f}},
    {"metal-CuZn-eta", {0.4650f, 0.5234f, 1.1258f}}, {"metal-CuZn-k", {4.2676f, 2.6680f, 1.8113f}},
    {"metal-MgO-eta", {1.7337f, 1.7409f, 1.7535f}},  {"metal-MgO-k", {0.0000f, 0.0000f, 0.0000f}},
    {"metal-TiO2-eta", {2.8604f, 2.9565f, 3.1855f}}, {"metal-TiO2-k", {0.0001f, 0.0000f, 0.0006f}},
    {"glass-BK7", {1.5146f, 1.5188f, 1.5260f}},      {"glass-BAF10", {1.6661f, 1.6735f, 1.6866f}},
    {"glass-FK51A", {1.4849f, 1.4880f, 1.4931f}},    {"glass-LASF9", {1.8431f, 1.8566f, 1.8818f}},
    {"glass-F5", {1.6671f, 1.6777f, 1.6977f}},       {"glass-F10", {1.7214f, 1.7344f, 1.7591f}},
    {"glass-F11", {1.7765f, 1.7920f, 1.8218f}},      {"stdillum-A", {1.8450f, 0.8261f, 0.2334f}},
    {"stdillum-D50", {1.0866f, 0.9995f, 0.7497f}},   {"stdillum-D65", {1.0000f, 1.0000f, 1.0000f}},
    {"stdillum-F1", {0.9543f, 1.0193f, 0.9437f}},    {"stdillum-F2", {1.3401f, 0.9430f, 0.5629f}},
    {"stdillum-F3", {1.5764f, 0.8911f, 0.3809f}},    {"stdillum-F4", {1.8063f, 0.8342f, 0.2671f}},
    {"stdillum-F5", {0.9154f, 1.0362f, 0.8903f}},    {"stdillum-F6", {1.3161f, 0.9578f, 0.4865f}},
    {"stdillum-F7", {1.0003f, 1.0002f, 0.9974f}},    {"stdillum-F8", {1.1767f, 0.9757f, 0.7201f}},
    {"stdillum-F9", {1.3768f, 0.9314f, 0.5694f}},    {"stdillum-F10", {1.1776f, 0.9756f, 0.7184f}},
    {"stdillum-F11", {1.4121f, 0.9247f, 0.5316f}},   {"stdillum-F12", {1.7684f, 0.8451f, 0.2708f}},
    {"illum-acesD60", {1.0469f, 0.9946f, 0.9155f}},
};

static const struct {
    const char *name;
    Transform to_rec709;
} color_spaces[] = {
    {"srgb", {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
    {"dci-p3", {{1.22494f, -0.04206f, -0.01964f}, {-0.22494f, 1.04206f, -0.07864f}, {0, 0, 1.09827f}}},
    {"rec2020", {{1.66049f, -0.12455f, -0.01815f}, {-0.58764f, 1.13290f, -0.10058f}, {-0.07285f, -0.00835f, 1.11873f}}},
    {"aces2065-1",
     {{2.55839f, -0.27799f, -0.01717f}, {-1.11947f, 1.36602f, -0.14853f}, {-0.39181f, -0.09349f, 1.08102f}}},
};

bool spectrum_named(const char *name, Vec3 *color) {
    for (size_t i = 0; i < COUNT_OF(named_spectra); i++) {
        if (strcasecmp(name, named_spectra[i].name) == 0) {
            *color = named_spectra[i].color;
            return true;
        }
    }
    return false;
}

void spectrum_offer_names(Suggester *suggester) {
    for (size_t i = 0; i < COUNT_OF(named_spectra); i++) {
        suggest_offer(suggester, named_spectra[i].name);
    }
}

bool color_space_find(const char *name, Transform *to_rec709) {
    for (size_t i = 0; i < COUNT_OF(color_spaces); i++) {
        if (strcasecmp(name, color_spaces[i].name) == 0) {
            *to_rec709 = color_spaces[i].to_rec709;
            return true;
        }
    }
    return false;
}

void color_space_offer_names(Suggester *suggester) {
    for (size_t i = 0; i < COUNT_OF(color_spaces); i++) {
        suggest_offer(suggester, color_spaces[i].name);
    }
}
