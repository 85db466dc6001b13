// Shape "curve". A ribbon becomes a strip. The other types face every ray; where a mesh is needed, they become a tube,
// which is as wide from every side.
#include "math/frame.h"
#include "shapes/grid.h"
#include "shapes/vertices.h"

enum { CHEAP_STEPS = 8 }; // Embree tests so many straight pieces at once
enum { MOST_STEPS = 32, THIN_SIDES = 3, THICK_SIDES = 12 };
static const float THICK_RATIO = 0.01f;    // width over length, from which the cross-section can be seen
static const float SAG_TOLERANCE = 0.002f; // of a span's length; four times that for a thin curve

typedef struct Curve {
    const float *points, *normals; // normals only for a ribbon
    int degree;
    bool is_bezier;
    size_t span_count;
    float start_width, end_width;
} Curve;

typedef struct Span {
    Vec3 p[4]; // a cubic Bézier
} Span;

static Span span_of(const Curve *curve, size_t index) {
    const float *first = curve->points + 3 * index * (curve->is_bezier ? curve->degree : 1);
    Vec3 a = vec3_load(first), b = vec3_load(first + 3), c = vec3_load(first + 6);
    if (curve->degree == 2) {
        Vec3 start = curve->is_bezier ? a : (a + b) / 2;
        Vec3 end = curve->is_bezier ? c : (b + c) / 2;
        return (Span){{start, (start + 2 * b) / 3, (2 * b + end) / 3, end}};
    }
    Vec3 d = vec3_load(first + 9);
    if (curve->is_bezier) {
        return (Span){{a, b, c, d}};
    }
    return (Span){{(a + 4 * b + c) / 6, (2 * b + c) / 3, (b + 2 * c) / 3, (b + 4 * c + d) / 6}};
}

// By de Casteljau's rule.
static Vec3 span_point(const Span *span, float t, Vec3 *tangent) {
    Vec3 middle = vec3_lerp(span->p[1], span->p[2], t);
    Vec3 before = vec3_lerp(vec3_lerp(span->p[0], span->p[1], t), middle, t);
    Vec3 after = vec3_lerp(middle, vec3_lerp(span->p[2], span->p[3], t), t);
    *tangent = vec3_normalize_or(after - before, vec3_normalize_or(span->p[3] - span->p[0], vec3(0, 0, 1)));
    return vec3_lerp(before, after, t);
}

// The steps for each span, and the sides of the tube. A chord over 1/n of a cubic sags by 3/4 of its bend over n².
static void choose_detail(const Curve *curve, uint32_t *steps, uint32_t *sides) {
    float width = maxf(curve->start_width, curve->end_width);
    float length = 0;
    float needed = curve->normals ? MOST_STEPS / 4.0f : 1; // a ribbon may twist even where it is straight
    for (size_t i = 0; i < curve->span_count; i++) {
        const Span span = span_of(curve, i);
        const Vec3 *p = span.p;
        float span_length = vec3_length(p[1] - p[0]) + vec3_length(p[2] - p[1]) + vec3_length(p[3] - p[2]);
        float bend = maxf(vec3_length(p[0] - 2 * p[1] + p[2]), vec3_length(p[1] - 2 * p[2] + p[3]));
        needed = maxf(sqrtf(0.75f * bend / (SAG_TOLERANCE * span_length)), needed);
        length += span_length;
    }
    bool is_thick = width > THICK_RATIO * length;
    *steps = (uint32_t)clampf(ceilf(is_thick ? needed : needed / 2), 1, MOST_STEPS);
    *sides = curve->normals ? 1 : is_thick ? THICK_SIDES : THIN_SIDES;
}

// `axes` has z along the curve, and for a ribbon x along its normal.
static void write_ring(Mesh *mesh, size_t first, uint32_t sides, Vec3 centre, const Frame *axes, float width) {
    // A polygon's mean width is its perimeter over pi.
    float radius = sides == 1 ? 0 : 0.5f * width * PI / ((float)sides * sinf(PI / (float)sides));
    for (uint32_t side = 0; side <= sides; side++) {
        float angle = 2 * PI * (float)(side % sides) / (float)sides;
        Vec3 normal = axes->x * cosf(angle) + axes->y * sinf(angle);
        Vec3 offset = sides == 1 ? axes->y * width * ((float)side - 0.5f) : normal * radius;
        vec3_store(mesh->positions + 3 * (first + side), centre + offset);
        vec3_store(mesh->normals + 3 * (first + side), normal);
    }
}

static void sweep(const Curve *curve, uint32_t steps, uint32_t sides, Mesh *mesh) {
    size_t rows = curve->span_count * steps;
    Vec3 across = vec3_splat(0); // carried from ring to ring, so that the tube does not twist
    for (size_t row = 0; row <= rows; row++) {
        size_t index = MIN(row / steps, curve->span_count - 1);
        float t = (float)(row - index * steps) / (float)steps;
        Span span = span_of(curve, index);
        Vec3 tangent;
        Vec3 centre = span_point(&span, t, &tangent);
        if (curve->normals) {
            across = vec3_lerp(vec3_normalize_or(vec3_load(curve->normals + 3 * index), across),
                               vec3_normalize_or(vec3_load(curve->normals + 3 * index + 3), across), t);
        }
        Frame axes = frame_along(tangent, across);
        across = axes.x;
        float width = lerp(curve->start_width, curve->end_width, (float)row / (float)rows);
        write_ring(mesh, row * (sides + 1), sides, centre, &axes, width);
    }
    for (size_t i = 0; i < mesh->vertex_count; i++) { // u runs along a curve
        float around = mesh->uvs[2 * i];
        mesh->uvs[2 * i] = mesh->uvs[2 * i + 1];
        mesh->uvs[2 * i + 1] = around;
    }
}

static bool read_curve(const MeshRequest *request, Curve *curve) {
    const Params *params = request->params;
    const Param *points = params_find(params, "P");
    *curve = (Curve){
        .points = points->floats,
        .degree = params_int(params, "degree"),
        .is_bezier = strcmp(params_string(params, "basis"), "bezier") == 0,
        .start_width = params_float(params, params_given(params, "width0") ? "width0" : "width"),
        .end_width = params_float(params, params_given(params, "width1") ? "width1" : "width"),
    };
    size_t count = points->count / 3;
    size_t degree = curve->degree;
    if (count <= degree || (curve->is_bezier && (count - 1) % degree != 0)) {
        return diag_error(request->diag, points->name_place,
                          "this curve needs %zu points, and %zu more for each further span; it has %zu", degree + 1,
                          curve->is_bezier ? degree : 1, count);
    }
    curve->span_count = curve->is_bezier ? (count - 1) / degree : count - degree;
    if (strcmp(params_string(params, "type"), "ribbon") != 0) {
        return true;
    }
    const Param *normals = params_find(params, "N");
    if (!normals || normals->count != 3 * (curve->span_count + 1)) {
        return diag_error(request->diag, params->place, "this ribbon needs %zu normals in 'N'", curve->span_count + 1);
    }
    curve->normals = normals->floats;
    return true;
}

static Mesh *make_mesh(MeshRequest *request) {
    Curve curve;
    if (!read_curve(request, &curve)) {
        return NULL;
    }
    uint32_t steps;
    uint32_t sides;
    choose_detail(&curve, &steps, &sides);
    double cells = (double)curve.span_count * steps * sides;
    if (!vertices_check_size(request, 2 * cells, 2 * cells)) {
        return NULL;
    }
    Mesh *mesh = grid_create(request->arena, sides, curve.span_count * steps, MESH_NORMALS);
    sweep(&curve, steps, sides, mesh);
    return mesh;
}

static bool make_curves(MeshRequest *request, Curves *curves) {
    Curve curve;
    if (!read_curve(request, &curve)) {
        return false;
    }
    if (curve.normals) {
        return true;
    }
    uint32_t steps, sides, count = (uint32_t)curve.span_count;
    choose_detail(&curve, &steps, &sides);
    *curves = (Curves){3 * count + 1,
                       count,
                       ARENA_ARRAY(request->scratch, Vec4, 3 * count + 1),
                       ARENA_ARRAY(request->scratch, uint32_t, count),
                       ARENA_ARRAY(request->scratch, Vec2, count),
                       steps > CHEAP_STEPS ? 2 * CHEAP_STEPS : CHEAP_STEPS,
                       strcmp(params_string(request->params, "type"), "cylinder") == 0};
    for (uint32_t i = 0; i < count; i++) {
        Span span = span_of(&curve, i);
        curves->starts[i] = 3 * i;
        curves->ranges[i] = (Vec2){(float)i / (float)count, (float)(i + 1) / (float)count};
        for (uint32_t k = 0; k < 4; k++) {
            span.p[k][3] =
                0.5f * fabsf(lerp(curve.start_width, curve.end_width, (float)(3 * i + k) / (float)(3 * count)));
            curves->points[3 * i + k] = span.p[k];
        }
    }
    return true;
}

const ShapeType shape_curve = {
    .info.name = "curve",
    .info.doc = "A hair, a blade of grass or a ribbon.",
    .info.params =
        (const ParamSpec[]){
            {"P", PARAM_FLOATS, .required = true, .group = 3, .doc = "The control points."},
            {"basis", PARAM_STRING, "bezier", .choices = "bezier bspline", .doc = "How the points shape it."},
            {"degree", PARAM_INT, "3", .min = 2, .max = 3, .doc = "Of each span."},
            {"type", PARAM_STRING, "flat", .choices = "flat cylinder ribbon",
             .doc = "A `flat` one faces every ray, a `cylinder` is shaded as a tube, and a `ribbon` is a strip."},
            {"N", PARAM_FLOATS, .group = 3, .doc = "A ribbon's normal at the ends of its spans."},
            {"width", PARAM_FLOAT, "1", .doc = "Its width."},
            {"width0", PARAM_FLOAT, .doc = "Its width at the start, if different."},
            {"width1", PARAM_FLOAT, .doc = "Its width at the end, if different."},
            {"splitdepth", PARAM_INT},
            {0},
        },
    .make_mesh = make_mesh,
    .make_curves = make_curves,
    .comes_in_crowds = true,
};
