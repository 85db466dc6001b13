// Shape "nurbs": a rational B-spline surface, sampled on a grid.
#include "shapes/grid.h"
#include "shapes/shape.h"

enum { MOST_ORDER = 16, STEPS_A_SPAN = 4, LEAST_STEPS = 32, MOST_STEPS = 512 };

typedef struct Axis {
    size_t count, order;
    const float *knots;
    float from, to;
} Axis;

// The basis functions that are not zero at some parameter.
typedef struct Basis {
    size_t first;
    float weights[MOST_ORDER];
} Basis;

static bool read_axis(const MeshRequest *request, const char *const names[5], Axis *axis) {
    const Params *params = request->params;
    const Param *knots = params_find(params, names[2]);
    *axis = (Axis){params_int(params, names[0]), params_int(params, names[1]), knots->floats};
    bool fits = axis->count >= axis->order && knots->count == axis->count + axis->order;
    for (size_t i = 1; fits && i < knots->count; i++) {
        fits = knots->floats[i - 1] <= knots->floats[i];
    }
    if (!fits) {
        return diag_error(request->diag, knots->name_place,
                          "'%s' must be '%s' + '%s' rising numbers, with at least as many points as the order",
                          names[2], names[0], names[1]);
    }
    float low = axis->knots[axis->order - 1];
    float high = axis->knots[axis->count];
    axis->from = params_given(params, names[3]) ? clampf(params_float(params, names[3]), low, high) : low;
    axis->to = params_given(params, names[4]) ? clampf(params_float(params, names[4]), low, high) : high;
    return true;
}

// By the recurrence of Cox and de Boor, raising the degree in place.
static Basis basis_at(const Axis *axis, float t) {
    const float *knots = axis->knots;
    size_t span = axis->order - 1;
    while (span + 1 < axis->count && (t > knots[span + 1] || knots[span] == knots[span + 1])) {
        span++;
    }
    Basis basis = {.first = span + 1 - axis->order, .weights = {1}};
    for (size_t degree = 1; degree < axis->order; degree++) {
        float carried = 0;
        for (size_t i = 0; i < degree; i++) {
            float low = knots[span + 1 + i - degree];
            float high = knots[span + 1 + i];
            float fraction = high > low ? (t - low) / (high - low) : 0;
            float weight = basis.weights[i];
            basis.weights[i] = carried + (1 - fraction) * weight;
            carried = fraction * weight;
        }
        basis.weights[degree] = carried;
    }
    return basis;
}

// With `size` 4, the points are already multiplied by their weights.
static Vec3 surface_point(const Axis axes[2], const float *points, size_t size, const float *uv) {
    Basis u = basis_at(&axes[0], uv[0]);
    Basis v = basis_at(&axes[1], uv[1]);
    Vec3 sum = vec3_splat(0);
    float total = 0;
    for (size_t j = 0; j < axes[1].order; j++) {
        for (size_t i = 0; i < axes[0].order; i++) {
            const float *point = points + size * ((v.first + j) * axes[0].count + u.first + i);
            float weight = u.weights[i] * v.weights[j];
            sum += vec3_load(point) * weight;
            total += weight * (size == 4 ? point[3] : 1);
        }
    }
    return total != 0 ? sum / total : sum;
}

static uint32_t steps_along(const Axis *axis) {
    return MIN(MAX(STEPS_A_SPAN * (axis->count + 1 - axis->order), LEAST_STEPS), MOST_STEPS);
}

static Mesh *make_mesh(MeshRequest *request) {
    Axis axes[2];
    if (!read_axis(request, (const char *[]){"nu", "uorder", "uknots", "u0", "u1"}, &axes[0]) ||
        !read_axis(request, (const char *[]){"nv", "vorder", "vknots", "v0", "v1"}, &axes[1])) {
        return NULL;
    }
    size_t size = params_given(request->params, "P") ? 3 : 4;
    const Param *points = params_find(request->params, size == 3 ? "P" : "Pw");
    if (!points || points->count != size * axes[0].count * axes[1].count) {
        diag_error(request->diag, request->params->place, "'P' or 'Pw' must hold 'nu' times 'nv' points");
        return NULL;
    }
    diag_warning(request->diag, request->params->place, "NURBS surfaces are rendered as triangle meshes");
    Mesh *mesh = grid_create(request->arena, steps_along(&axes[0]), steps_along(&axes[1]), 0);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        float *uv = mesh->uvs + 2 * i;
        uv[0] = lerp(axes[0].from, axes[0].to, uv[0]);
        uv[1] = lerp(axes[1].from, axes[1].to, uv[1]);
        vec3_store(mesh->positions + 3 * i, surface_point(axes, points->floats, size, uv));
    }
    mesh_smooth_normals(mesh, request->arena);
    return mesh;
}

const ShapeType shape_nurbs = {
    .info.name = "nurbs",
    .info.doc = "A NURBS surface, as a grid of triangles.",
    .info.params =
        (const ParamSpec[]){
            {"nu", PARAM_INT, .required = true, .min = 2, .max = 1 << 14, .doc = "Control points along u."},
            {"nv", PARAM_INT, .required = true, .min = 2, .max = 1 << 14, .doc = "Control points along v."},
            {"uorder", PARAM_INT, .required = true, .min = 2, .max = MOST_ORDER, .doc = "The degree in u, plus 1."},
            {"vorder", PARAM_INT, .required = true, .min = 2, .max = MOST_ORDER, .doc = "The degree in v, plus 1."},
            {"uknots", PARAM_FLOATS, .required = true, .doc = "`nu` + `uorder` knots."},
            {"vknots", PARAM_FLOATS, .required = true, .doc = "`nv` + `vorder` knots."},
            {"u0", PARAM_FLOAT, .doc = "Where it starts in u."},
            {"u1", PARAM_FLOAT, .doc = "Where it ends in u."},
            {"v0", PARAM_FLOAT, .doc = "Where it starts in v."},
            {"v1", PARAM_FLOAT, .doc = "Where it ends in v."},
            {"P", PARAM_FLOATS, .group = 3, .doc = "The control points, row by row."},
            {"Pw", PARAM_FLOATS, .group = 4, .doc = "Or as wx, wy, wz and the weight w."},
            {0},
        },
    .make_mesh = make_mesh,
};
