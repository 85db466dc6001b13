// Cairo's own SVG has outlines in place of text.
#include "figure/draw/bridge.h"

#include <libxml/xmlwriter.h>

#include <resolv.h>
#include <stdlib.h>

static void put_number(xmlTextWriter *writer, const char *name, double value) {
    xmlTextWriterWriteFormatAttribute(writer, BAD_CAST name, "%ld", (long)(value + 0.5)); // whole, whatever the locale
}

static void put_text(xmlTextWriter *writer, const char *name, const char *value) {
    xmlTextWriterWriteAttribute(writer, BAD_CAST name, BAD_CAST value);
}

static bool put_picture(xmlTextWriter *writer, const FigureItem *item) {
    size_t room = (item->png_size + 2) / 3 * 4 + 1;
    char *encoded = malloc(room);
    if (!encoded) {
        return false;
    }
    b64_ntop(item->png, item->png_size, encoded, room);
    put_text(writer, "preserveAspectRatio", "none");
    if (item->is_enlarged) {
        put_text(writer, "image-rendering", "optimizeSpeed");
        put_text(writer, "style", "image-rendering:pixelated");
    }
    xmlTextWriterStartAttribute(writer, BAD_CAST "xlink:href");
    xmlTextWriterWriteRaw(writer, BAD_CAST "data:image/png;base64,");
    xmlTextWriterWriteRaw(writer, BAD_CAST encoded);
    free(encoded);
    return xmlTextWriterEndAttribute(writer) >= 0;
}

static bool put_item(xmlTextWriter *writer, const FigureItem *item) {
    static const char *const elements[] = {
        [FIGURE_GROUND] = "rect", [FIGURE_PICTURE] = "image", [FIGURE_FRAME] = "rect", [FIGURE_TEXT] = "text"};
    xmlTextWriterStartElement(writer, BAD_CAST elements[item->kind]);
    put_number(writer, "x", item->x);
    put_number(writer, "y", item->y + (item->kind == FIGURE_TEXT ? item->height : 0));
    if (item->kind != FIGURE_PICTURE) {
        xmlTextWriterWriteFormatAttribute(writer, BAD_CAST(item->kind == FIGURE_FRAME ? "stroke" : "fill"), "#%06x",
                                          item->color);
    }
    if (item->kind == FIGURE_FRAME) {
        put_text(writer, "fill", "none");
        put_number(writer, "stroke-width", FIGURE_LINE_WIDTH);
    }
    if (item->kind == FIGURE_TEXT) {
        put_number(writer, "font-size", figure_text_size(item) - 0.5);
        xmlTextWriterWriteString(writer, BAD_CAST item->text);
    } else {
        put_number(writer, "width", item->width);
        put_number(writer, "height", item->height);
    }
    return (item->kind != FIGURE_PICTURE || put_picture(writer, item)) && xmlTextWriterEndElement(writer) >= 0;
}

const char *figure_write_svg(const Figure *figure, FILE *file) {
    xmlTextWriter *writer = xmlNewTextWriter(xmlOutputBufferCreateFile(file, NULL));
    bool ok = xmlTextWriterStartDocument(writer, NULL, "UTF-8", NULL) >= 0;
    xmlTextWriterSetIndent(writer, true);
    xmlTextWriterStartElement(writer, BAD_CAST "svg");
    put_text(writer, "xmlns", "http://www.w3.org/2000/svg");
    put_text(writer, "xmlns:xlink", "http://www.w3.org/1999/xlink");
    put_text(writer, "font-family", FIGURE_FONT ", sans-serif");
    put_number(writer, "width", figure->width);
    put_number(writer, "height", figure->height);
    xmlTextWriterWriteFormatAttribute(writer, BAD_CAST "viewBox", "0 0 %d %d", figure->width, figure->height);
    for (size_t i = 0; ok && i < figure->count; i++) {
        ok = put_item(writer, &figure->items[i]);
    }
    ok = ok && xmlTextWriterEndDocument(writer) >= 0;
    xmlFreeTextWriter(writer);
    return ok ? NULL : "out of memory";
}
