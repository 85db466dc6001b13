// cli/preview.h: the scene in which `shoal shade` shows a program or materials, on balls of radius 1.
#pragma once

#include "formats/input.h"
#include "image/image.h"

// The program controls this channel of a "shader" material. On failure, these report and return false.
MUST_USE bool preview_program(Builder *builder, Node program, const char *channel);
MUST_USE bool preview_materials(Builder *builder, const Material *const *materials, size_t count);

// Writes each material's name under its ball.
MUST_USE bool preview_label(Image *picture, const Material *const *materials, size_t count, Diag *diag);
