// IES LM-63 files of any year: lines of labels, a line TILT=..., and then numbers with blanks or commas between them.
#include "base/number.h"
#include "lights/profile.h"
#include "math/search.h"

#include <strings.h>

enum { MOST_ANGLES = 4096, ROWS = 720, COLUMNS = 360 };
enum { TYPE_C = 1, TYPE_B, TYPE_A };
enum { MULTIPLIER = 2, VERTICALS, HORIZONTALS, TYPE, BALLAST = 10, HEADER_NUMBERS = 13 };

typedef struct Numbers {
    const SourceFile *file;
    size_t offset;
    Arena *arena;
    Diag *diag;
} Numbers;

typedef struct Angles {
    const float *degrees; // rising
    int count;
} Angles;

typedef struct Web {
    int type;
    Angles vertical, horizontal;
    const float *candelas; // by horizontal angle, then vertical
} Web;

// NULL, after reporting, if there are not so many.
static const float *take(Numbers *numbers, size_t count, const char *what) {
    static const char separators[] = " \t\r\n,;\x1a";
    const SourceFile *file = numbers->file;
    float *values = ARENA_ARRAY(numbers->arena, float, MIN(count, file->length));
    for (size_t i = 0; i < count; i++) {
        numbers->offset += strspn(file->text + numbers->offset, separators);
        Place place = {file, numbers->offset, strcspn(file->text + numbers->offset, separators)};
        double value;
        if (place.length == 0 || !number_parse(file->text + place.offset, place.length, &value) ||
            !(fabs(value) < 1e12)) {
            diag_error(numbers->diag, place, "expected %zu numbers for %s, but found %zu", count, what, i);
            return NULL;
        }
        values[i] = (float)value;
        numbers->offset += place.length;
    }
    return values;
}

static bool refuse(const Numbers *numbers, const char *why) {
    return diag_error(numbers->diag, (Place){numbers->file, numbers->offset}, "%s", why);
}

static bool is_count(float number) {
    return number >= 1 && number <= MOST_ANGLES && number == floorf(number);
}

// The factors for a lamp that burns at a tilt do not change the shape of its light.
static bool skip_labels(Numbers *numbers) {
    const char *text = numbers->file->text, *line = text;
    while (line += strspn(line, " \t\r\n"),
           *line && !(strncasecmp(line, "TILT", 4) == 0 && line[4 + strspn(line + 4, " \t")] == '=')) {
        line += strcspn(line, "\r\n");
    }
    if (!*line) {
        return diag_error(numbers->diag, (Place){numbers->file}, "this is not an IES file: it has no line TILT=");
    }
    const char *value = line + 4 + strspn(line + 4, " \t=");
    numbers->offset = (size_t)(value - text) + strcspn(value, "\r\n");
    if (strncasecmp(value, "INCLUDE", 7) != 0) {
        return true;
    }
    const float *tilt = take(numbers, 2, "the tilt");
    return tilt && (is_count(tilt[1]) || refuse(numbers, "there must be 1 to 4096 tilts")) &&
           take(numbers, 2 * (size_t)tilt[1], "the tilts");
}

static bool take_angles(Numbers *numbers, float count, const char *what, Angles *angles) {
    *angles = (Angles){take(numbers, (size_t)count, what), (int)count};
    for (int i = 1; angles->degrees && i < angles->count; i++) {
        if (angles->degrees[i] < angles->degrees[i - 1]) {
            return refuse(numbers, "the angles that end here must rise");
        }
    }
    return angles->degrees != NULL;
}

// The step that holds an angle, which is kept within the list.
static int step_of(const Angles *angles, float degrees, float *fraction) {
    int step = SEARCH_LAST(i, 0, MAX(angles->count - 2, 0), angles->degrees[i] <= degrees);
    *fraction = angles->count > 1
                    ? saturate((degrees - angles->degrees[step]) / (angles->degrees[step + 1] - angles->degrees[step]))
                    : 0;
    return step;
}

static bool holds(const Angles *angles, float degrees) {
    return degrees >= angles->degrees[0] && degrees <= angles->degrees[angles->count - 1];
}

// A file lists only the horizontal angles that its symmetry needs: one, a quarter, a half or all.
static float fold_around(const Angles *angles, float degrees) {
    float first = angles->degrees[0], last = angles->degrees[angles->count - 1];
    if (first == 90 && last == 270) {
        return 180 + copysignf(90 - fabsf(fabsf(degrees - 180) - 90), degrees - 180);
    }
    if (first < 0) {
        return degrees > 180 ? degrees - 360 : degrees;
    }
    float half = 180 - fabsf(degrees - 180);
    return last > 180 ? degrees : last > 90 ? half : 90 - fabsf(half - 90);
}

static float vertical_at(const Web *web, int plane, float vertical) {
    float fraction;
    const float *values =
        web->candelas + (size_t)plane * web->vertical.count + step_of(&web->vertical, vertical, &fraction);
    return lerp(values[0], values[web->vertical.count > 1], fraction);
}

// Type C has its pole on the nadir. Types A and B measure from the beam's axis, about one or the other line across it.
static float candelas_toward(const Web *web, Vec3 direction) {
    const float to_degrees = 180 / PI;
    float vertical = acosf(clampf(direction[2], -1, 1)) * to_degrees;
    float horizontal = fold_around(&web->horizontal, fmodf(atan2f(direction[1], direction[0]) * to_degrees + 360, 360));
    if (web->type != TYPE_C) {
        vertical = (web->type == TYPE_A ? asinf(clampf(direction[1], -1, 1)) : atan2f(direction[1], direction[2])) *
                   to_degrees;
        horizontal = (web->type == TYPE_A ? atan2f(direction[0], direction[2]) : asinf(clampf(direction[0], -1, 1))) *
                     to_degrees;
        vertical = web->vertical.degrees[0] < 0 ? vertical : fabsf(vertical);
        horizontal = web->horizontal.degrees[0] < 0 ? horizontal : fabsf(horizontal);
    }
    if (!holds(&web->vertical, vertical) || (web->type != TYPE_C && !holds(&web->horizontal, horizontal))) {
        return 0;
    }
    int last = web->horizontal.count - 1;
    float fraction, past = horizontal - web->horizontal.degrees[last];
    if (past > 0 && web->horizontal.degrees[last] > 180) { // a whole turn that leaves out 360 itself
        return lerp(vertical_at(web, last, vertical), vertical_at(web, 0, vertical),
                    past / (360 - web->horizontal.degrees[last]));
    }
    int plane = step_of(&web->horizontal, horizontal, &fraction);
    return lerp(vertical_at(web, plane, vertical), vertical_at(web, MIN(plane + 1, last), vertical), fraction);
}

bool ies_read(const SourceFile *file, Arena *arena, Diag *diag, Image *candelas) {
    Numbers numbers = {file, 0, arena, diag};
    const float *header = skip_labels(&numbers) ? take(&numbers, HEADER_NUMBERS, "the two lines after the tilt") : NULL;
    if (!header) {
        return false;
    }
    if (!is_count(header[VERTICALS]) || !is_count(header[HORIZONTALS]) || !is_count(header[TYPE]) ||
        header[TYPE] > TYPE_A) {
        return refuse(
            &numbers,
            "the lines that end here must give 1 to 4096 angles each way, and a photometric type of 1, 2 or 3");
    }
    Web web = {(int)header[TYPE]};
    if (!take_angles(&numbers, header[VERTICALS], "the vertical angles", &web.vertical) ||
        !take_angles(&numbers, header[HORIZONTALS], "the horizontal angles", &web.horizontal) ||
        !(web.candelas = take(&numbers, (size_t)web.vertical.count * web.horizontal.count, "the candelas"))) {
        return false;
    }
    float scale = header[MULTIPLIER] * (header[BALLAST] > 0 ? header[BALLAST] : 1);
    *candelas = image_create(arena, web.type == TYPE_C && web.horizontal.count == 1 ? 1 : COLUMNS, ROWS, 1);
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < candelas->width; column++) {
            Vec2 point = {((float)column + 0.5f) / (float)candelas->width, ((float)row + 0.5f) / ROWS};
            *image_pixel(candelas, column, row) =
                clampf(scale * candelas_toward(&web, environment_map_direction(&(EnvironmentMap){0}, point)), 0, 1e12f);
        }
    }
    return true;
}
