// What the tests of styles share. In scene and style text, ' stands for ".
#pragma once

#include "render/styling.h"
#include "support/program.h"
#include "support/render.h"
#include "support/scene_text.h"

// The camera looks along z from the origin, and sees x and y from -1 to 1 in SIDE pixels.
enum { SIDE = 64 };
#define FILM "Film 'rgb' 'integer xresolution' 64 'integer yresolution' 64 PixelFilter 'box' Integrator 'path'\n"
#define FLAT_VIEW "Camera 'orthographic' " FILM "WorldBegin\n"
#define WALL "Shape 'trianglemesh' 'integer indices' [0 1 2 0 2 3] 'point3 P' [-9 -9 5  -9 9 5  9 9 5  9 -9 5]\n"

// A red ball on a grey floor, in the sun.
#define BALL_ON_FLOOR                                                                                                  \
    "LookAt 0 3 -6  0 0.7 0  0 1 0 Camera 'perspective' 'float fov' 35 " FILM "WorldBegin\n"                           \
    "LightSource 'distant' 'point3 from' [2 4 -1] 'point3 to' [0 0 0] 'rgb L' [2 2 2]\n"                               \
    "LightSource 'infinite' 'rgb L' [0.2 0.25 0.3]\n"                                                                  \
    "MakeNamedMaterial 'Floor' 'string type' 'diffuse' NamedMaterial 'Floor'\n"                                        \
    "Shape 'trianglemesh' 'integer indices' [0 1 2 0 2 3] 'point3 P' [-9 0 -9  -9 0 9  9 0 9  9 0 -9]\n"               \
    "MakeNamedMaterial 'Red paint' 'string type' 'diffuse' 'rgb reflectance' [0.8 0.1 0.1]\n"                          \
    "NamedMaterial 'Red paint' Translate 0 1 0 Shape 'sphere'\n"

// White lines on black, so that a picture's sum is its ink. Further parameters of the lines may follow.
#define INK "Stylize 'flat' 'rgb color' [0 0 0] 'rgb background' [0 0 0] Stylize 'lines' 'rgb color' [1 1 1] "

// The scene is gone when this returns.
GuidedPicture traced(const char *format, ...) PRINTF_LIKE(1);

// A picture without guides, all of one grey.
GuidedPicture plain(float grey);

// These fail the test unless the style is accepted.
Image styled(const GuidedPicture *guided, const char *format, ...) PRINTF_LIKE(2);
Image styled_as(const GuidedPicture *guided, const char *name, const char *setting); // `setting` may be NULL

Vec3 color_at(const Image *image, int x, int y);
void set_grey(Image *image, int x, int y, float grey);

// Of the red channel.
float picture_sum(const Image *image);
float largest_difference(const Image *a, const Image *b);
