// The sheet that the picture is on: its colour, its relief, and the tooth that dry marks catch on.
#include "npr/canvas/paper.h"

#include "base/text.h"

enum { LONGEST_SIDE = 1024 };

// As rows of hexadecimal greys, so that the style needs no file when it is saved with a trace.
static void embed(Stage *stage, const Image *image, Arena *arena) {
    int shrink = (MAX(image->width, image->height) + LONGEST_SIDE - 1) / LONGEST_SIDE;
    int width = MAX(image->width / shrink, 1), height = MAX(image->height / shrink, 1);
    const char **rows = ARENA_ARRAY(arena, const char *, height);
    Vec3 total = {0};
    for (int y = 0; y < height; y++) {
        Text row = text_start(arena);
        Vec3 row_total = {0};
        for (int x = 0; x < width; x++) {
            Vec3 mean = {0};
            for (int i = 0; i < shrink * shrink; i++) {
                mean += vec3_clamp(vec3_load(image_pixel(image, MIN(x * shrink + i % shrink, image->width - 1),
                                                         MIN(y * shrink + i / shrink, image->height - 1))),
                                   0, 1) /
                        square(shrink);
            }
            text_format(&row, "%02x", (int)(255 * sqrtf(saturate(color_luminance(mean))) + 0.5f));
            row_total += mean / (float)width;
        }
        rows[y] = row.chars;
        total += row_total / (float)height;
    }
    params_remove(&stage->params, "file");
    params_put(&stage->params, arena, (Param){"sheet", TYPE_STRING, height, .strings = rows});
    if (!params_given(&stage->params, "color")) {
        params_set_vec3(&stage->params, arena, "color", TYPE_RGB, total);
    }
}

static bool read_sheet(const Param *rows, Load *load, Raster *sheet) {
    static const char digits[] = "0123456789abcdef";
    size_t length = rows->count > 0 ? strlen(rows->strings[0]) : 0;
    bool is_sound = length > 0 && length % 2 == 0 && length / 2 <= LONGEST_SIDE && rows->count <= LONGEST_SIDE;
    for (size_t y = 0; is_sound && y < rows->count; y++) {
        is_sound = strspn(rows->strings[y], digits) == length && !rows->strings[y][length];
    }
    if (!is_sound) {
        return diag_error(load->diag, rows->value_place,
                          "'sheet' needs equal rows of hexadecimal bytes, at most %d each way", LONGEST_SIDE);
    }
    *sheet = raster_create(load->arena, (int)length / 2, (int)rows->count);
    double sum = 0, squares = 0, area = (double)raster_area(sheet);
    for (size_t i = 0; i < raster_area(sheet); i++) {
        const char *byte = rows->strings[i / sheet->width] + 2 * (i % sheet->width);
        sheet->pixels[i][1] = (float)(16 * (strchr(digits, byte[0]) - digits) + (strchr(digits, byte[1]) - digits));
        sum += sheet->pixels[i][1];
    }
    Raster broad = raster_copy(sheet, load->arena);
    raster_blur(&broad, 6, load->arena);
    for (size_t i = 0; i < raster_area(sheet); i++) {
        sheet->pixels[i][0] = sheet->pixels[i][1] - broad.pixels[i][1];
        squares += square(sheet->pixels[i][0]);
    }
    for (size_t i = 0; i < raster_area(sheet); i++) {
        sheet->pixels[i] /= (Vec4){maxf((float)sqrt(squares / area), 1), maxf((float)(sum / area), 1), 1, 1};
    }
    return true;
}

static bool prepare(Stage *stage, Load *load) {
    if (params_given(&stage->params, "file")) {
        Place place = params_place(&stage->params, "file");
        const char *path = finder_find(&load->finder, params_string(&stage->params, "file"), place);
        Image image;
        if (!path || !image_read(path, load->arena, load->diag, place, &image)) {
            return false;
        }
        embed(stage, &image, load->arena);
    }
    const Param *rows = params_find(&stage->params, "sheet");
    Raster *sheet = ARENA_NEW(load->arena, Raster);
    stage->prepared = sheet;
    return (!rows || read_sheet(rows, load, sheet)) && paper_prepare(stage, load);
}

static void begin(const Stage *stage, Canvas *canvas) {
    const Raster *sheet = stage->prepared;
    canvas->sheet = sheet->pixels ? *sheet : canvas->sheet;
}

// In the first lane the height, and in the second the brightness.
static Raster lay_sheet(const Stage *stage, const Canvas *canvas) {
    float scale = params_float(&stage->params, "scale");
    Raster sheet = canvas->sheet.pixels ? raster_create(canvas->scratch, canvas->raster.width, canvas->raster.height)
                                        : paper_make(canvas, paper_wholeness(stage, canvas),
                                                     (PaperRecipe){vec3_splat(2 * scale), vec3_splat(1.5f)});
#pragma omp parallel for
    for (int y = 0; y < sheet.height; y++) {
        for (int x = 0; x < sheet.width; x++) {
            Vec4 *own = raster_row(&sheet, y) + x;
            *own = canvas->sheet.pixels ? paper_sheet_at(canvas, x, y) : vec3((*own)[0], 1, 0);
        }
    }
    return sheet;
}

static void run(const Stage *stage, Canvas *canvas) {
    const Params *params = &stage->params;
    Raster sheet = lay_sheet(stage, canvas), *raster = &canvas->raster;
    Vec3 color = to_display(params_vec3(params, "color"));
    float tooth = params_float(params, "tooth");
    float relief = canvas->sheet.pixels ? 0 : 0.008f * params_float(params, "relief"); // a picture has its own
#pragma omp parallel for
    for (int y = 0; y < sheet.height; y++) {
        for (int x = 0; x < sheet.width; x++) {
            Vec4 own = raster_row(&sheet, y)[x], *pixel = raster_row(raster, y) + x;
            Vec3 shown = to_display(*pixel), mark = vec3_clamp(1 - shown, 0, 1);
            // A light touch marks only the peaks, and a heavy one fills the hollows too.
            shown -= tooth * 0.75f * clampf(own[0], -1.5f, 1.5f) * mark * (1 - mark);
            float slope = raster_at(&sheet, x + 1, y + 1)[0] - own[0];
            *pixel = from_display(vec3_max(shown, vec3_splat(0)) * color * own[1] * (1 + relief * slope));
        }
    }
}

const StageType stage_paper = {
    .info = {"paper", "Puts the picture on paper, which may be your own.",
             (const ParamSpec[]){
                 {"file", PARAM_STRING, NULL, .is_file = true,
                  .doc =
                      "A picture of a sheet, which is shrunk to 1024 pixels and mirrored. It stays on the screen, and "
                      "`watercolor` takes its grain too."},
                 {"sheet", PARAM_STRINGS, NULL, "That picture as a saved trace holds it: rows of hexadecimal greys.",
                  .is_file = true},
                 {"color", PARAM_COLOR, "1 1 1", "The paper's colour; with a `file`, by default its mean."},
                 {"tooth", PARAM_FLOAT, "0", "How far marks break up on the grain, as graphite does.", .max = 2},
                 {"relief", PARAM_FLOAT, "1", "How strongly the grain of plain paper is lit.", .max = 8},
                 {"scale", PARAM_FLOAT, "1", "Enlarges that grain.", .min = 0.25f, .max = 8, .in_pixels = true},
                 ANCHOR_PARAM,
                 {0},
             }},
    .prepare = prepare,
    .begin = begin,
    .run = run,
};
