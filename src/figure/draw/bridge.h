// figure/draw/bridge.h: the face of the module that draws a figure, with Cairo and libxml2.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef enum FigureKind { FIGURE_GROUND, FIGURE_PICTURE, FIGURE_FRAME, FIGURE_TEXT } FigureKind;

// In pixels from the top left. A text's height is its size, and it shrinks to fit its width.
typedef struct FigureItem {
    FigureKind kind;
    double x, y, width, height;
    uint32_t color;   // 0xRRGGBB
    const char *text; // UTF-8, without control characters
    const uint8_t *png;
    size_t png_size;
    bool is_enlarged; // its pixels stay square
} FigureItem;

typedef struct Figure {
    int width, height;
    const FigureItem *items;
    size_t count;
} Figure;

// Each returns NULL, or why it failed.
typedef struct FigureBridge {
    const char *(*paint)(const Figure *figure, uint32_t *pixels); // 0xRRGGBB
    const char *(*write_pdf)(const Figure *figure, FILE *file);
    const char *(*write_svg)(const Figure *figure, FILE *file);
} FigureBridge;

// Within the module.
#define FIGURE_FONT "DejaVu Sans"
#define FIGURE_LINE_WIDTH 2.0
double figure_text_size(const FigureItem *item);
const char *figure_write_svg(const Figure *figure, FILE *file);
