// Fills in comparison_page.html, which the build turns into an array.
#include "npr/comparison.h"

#include "base/text.h"

#include <resolv.h>

static const char TEMPLATE[] = {
#include "comparison_page.inc"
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
    text_format(html, "<button type=\"button\"><img alt=\"\" width=\"%d\" height=\"%d\" src=\"data:image/png;base64,",
                exhibit->image.width, exhibit->image.height);
    text_add(html, encoded);
    text_add(html, "\"><span>");
    put_escaped(html, exhibit->name);
    text_add(html, "</span></button>\n");
    return true;
}

bool comparison_page(const Comparison *comparison, Arena *arena, Diag *diag, Bytes *page) {
    static const char title[] = "{{title}}";
    static const char exhibits[] = "{{exhibits}}";
    Text html = text_start(arena);
    for (const char *rest = TEMPLATE; *rest;) {
        if (strncmp(rest, title, strlen(title)) == 0) {
            put_escaped(&html, comparison->title);
            rest += strlen(title);
        } else if (strncmp(rest, exhibits, strlen(exhibits)) == 0) {
            for (size_t i = 0; i < comparison->exhibits.count; i++) {
                if (!put_exhibit(&html, &comparison->exhibits.items[i], arena, diag)) {
                    return false;
                }
            }
            rest += strlen(exhibits);
        } else {
            text_format(&html, "%c", *rest++);
        }
    }
    *page = text_bytes(&html);
    return true;
}
