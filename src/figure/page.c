// Fills in page.html, which the build turns into an array.
#include "figure/comparison.h"

#include "base/text.h"

#include <resolv.h>

static const char TEMPLATE[] = {
#include "figure/page.html.inc"
    0};
static const char SCRIPT[] = {
#include "figure/page.js.inc"
    0};

static void put_escaped(Text *html, const char *text) {
    for (; *text; text++) {
        text_format(html, strchr("<>&\"'", *text) ? "&#%d;" : "%c", *text);
    }
}

static bool put_exhibit(Text *html, const Exhibit *exhibit, Arena *arena, Diag *diag) {
    Bytes png;
    if (!image_encode("exhibit.png", &exhibit->image, NULL, arena, diag, &png)) {
        return false;
    }
    size_t room = (png.size + 2) / 3 * 4 + 1;
    char *encoded = arena_alloc(arena, room, 1);
    b64_ntop(png.data, png.size, encoded, room);
    text_add(html, "<button type=\"button\" data-caption=\"");
    put_escaped(html, exhibit->caption ? exhibit->caption : "");
    text_format(html, "\"><img alt=\"\" width=\"%d\" height=\"%d\" src=\"data:image/png;base64,", exhibit->image.width,
                exhibit->image.height);
    text_add(html, encoded);
    text_add(html, "\"><span>");
    put_escaped(html, exhibit->name);
    text_add(html, "</span></button>\n");
    return true;
}

// The maps follow their row.
static bool put_exhibits(Text *html, const Comparison *comparison, Arena *arena, Diag *diag) {
    bool ok = true;
    for (size_t i = 0; ok && i < comparison->exhibits.count; i++) {
        const Exhibit *exhibit = &comparison->exhibits.items[i];
        ok = put_exhibit(html, exhibit, arena, diag) &&
             (!exhibit->map.pixels ||
              put_exhibit(html, &(Exhibit){arena_format(arena, "%s: difference", exhibit->name), exhibit->map}, arena,
                          diag));
    }
    return ok;
}

static void put_layout(Text *html, const Comparison *comparison) {
    const Exhibit *exhibits = comparison->exhibits.items;
    size_t row = 1;
    while (row < comparison->exhibits.count && !exhibits[row - 1].ends_row) {
        row++;
    }
    bool is_figure = row < comparison->exhibits.count || comparison->insets.count > 0 || exhibits->map.pixels;
    size_t columns = comparison->columns ? (size_t)comparison->columns : row < comparison->exhibits.count ? row : 0;
    text_format(html, "{\"light\": %d, \"grid\": %d, \"columns\": %zu, \"insets\": [", comparison->is_light, is_figure,
                columns * (exhibits->map.pixels ? 2 : 1));
    for (size_t i = 0; i < comparison->insets.count; i++) {
        Inset inset = comparison->insets.items[i];
        text_format(html, "%s{\"box\": [%g, %g, %g, %g], \"color\": \"#%06x\"}", i ? ", " : "", inset.x0, inset.y0,
                    inset.x1, inset.y1, inset_color(i));
    }
    text_add(html, "]}");
}

static bool take(const char **rest, const char *slot) {
    bool is_there = strncmp(*rest, slot, strlen(slot)) == 0;
    *rest += is_there ? strlen(slot) : 0;
    return is_there;
}

bool comparison_page(const Comparison *comparison, Arena *arena, Diag *diag, Bytes *page) {
    Text html = text_start(arena);
    bool ok = true;
    for (const char *rest = TEMPLATE; ok && *rest;) {
        if (take(&rest, "{{title}}")) {
            put_escaped(&html, comparison->title);
        } else if (take(&rest, "{{exhibits}}")) {
            ok = put_exhibits(&html, comparison, arena, diag);
        } else if (take(&rest, "{{layout}}")) {
            put_layout(&html, comparison);
        } else if (take(&rest, "{{script}}")) {
            text_add(&html, SCRIPT);
        } else {
            text_format(&html, "%c", *rest++);
        }
    }
    *page = text_bytes(&html);
    return ok;
}
