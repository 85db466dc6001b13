// Each shape against its area, volume or points in closed form.
#include "shapes/polygon.h"
#include "shapes/sticks.h"
#include "support/scene_text.h"

TestSuite(meshes, .init = workspace_open, .fini = workspace_close);

// It shines, so that a curve too is a mesh.
static const Mesh *mesh_of(const char *shape) {
    const Scene *scene =
        load_scene(arena_format(workspace.arena, "WorldBegin AreaLightSource 'diffuse' Shape %s", shape));
    const Mesh *mesh = aggregate_geometry(&scene->aggregate, 0, 0)->mesh;
    cr_assert(mesh);
    return mesh;
}

static void expect_normals_follow_winding(const Mesh *mesh, const char *shape) {
    int wrong = 0;
    for (uint32_t i = 0; mesh->normals && i < mesh->triangle_count; i++) {
        Vec3 p[3];
        mesh_corners(mesh, i, p);
        Vec3 normal = vec3_load(mesh->normals + 3 * (size_t)mesh->indices[3 * (size_t)i]);
        wrong += vec3_dot(vec3_normalize(vec3_cross(p[1] - p[0], p[2] - p[0])), normal) < 0.4f;
    }
    cr_expect_eq(wrong, 0, "%d triangles of %s", wrong, shape);
}

Test(meshes, areas_are_those_of_the_true_surfaces) {
    const struct {
        const char *shape;
        double area;
    } cases[] = {
        {"'disk' 'float radius' 2", 4 * M_PI},
        {"'disk' 'float radius' 2 'float innerradius' 1 'float phimax' 90", 0.75 * M_PI},
        {"'sphere' 'float radius' 2 'float zmin' -1 'float zmax' 2", 12 * M_PI},
        {"'sphere' 'float phimax' 180", 2 * M_PI},
        {"'cylinder' 'float radius' 0.5 'float zmin' 3 'float zmax' 0", 3 * M_PI},
        {"'cone' 'float radius' 3 'float height' 4", 15 * M_PI},
        {"'paraboloid'", M_PI / 6 * (5 * sqrt(5) - 1)},
        {"'hyperboloid' 'point3 p1' [1 -1 -1] 'point3 p2' [1 1 1]", 2 * M_PI * (sqrt(3) + asinh(M_SQRT2) / M_SQRT2)},
        {"'heightfield' 'integer nu' 3 'integer nv' 2 'float Pz' [0 0.5 1 0 0.5 1]", M_SQRT2},
        {"'bilinearmesh' 'point3 P' [0 0 0 2 0 0 0 3 0 2 3 0]", 6},
        {"'bilinearmesh' 'point3 P' [0 0 0 1 0 0 0 1 0 1 1 1]", 1.280789}, // the integral of sqrt(1 + x² + y²)
        {"'curve' 'string type' 'ribbon' 'point3 P' [0 0 0 1 0 0 2 0 0 3 0 0] 'normal N' [0 0 1 0 0 1] "
         "'float width0' 1 'float width1' 0.5",
         2.25},
        {"'curve' 'string basis' 'bspline' 'point3 P' [0 0 0 1 0 0 2 0 0 3 0 0 4 0 0] 'float width' 0.1", 0.2 * M_PI},
        {"'curve' 'integer degree' 2 'point3 P' [0 0 0 0 0 1 0 0 2] 'float width' 0.001", 0.002 * M_PI},
        {"'nurbs' 'integer nu' 3 'integer nv' 2 'integer uorder' 3 'integer vorder' 2 'float uknots' [0 0 0 1 1 1] "
         "'float vknots' [0 0 1 1] 'float Pw' [1 0 0 1  .707107 .707107 0 .707107  0 1 0 1 "
         "1 0 2 1  .707107 .707107 1.414214 .707107  0 1 2 1]",
         M_PI}, // a quarter of a cylinder
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Mesh *mesh = mesh_of(cases[i].shape);
        cr_expect_float_eq(mesh_area(mesh) / cases[i].area, 1, 0.002, "%s: %g", cases[i].shape, mesh_area(mesh));
        expect_normals_follow_winding(mesh, cases[i].shape);
    }
}

Test(meshes, quadrics_face_outward_and_have_pbrts_uv) {
    Surface tube = surface_along(load_scene("WorldBegin Shape 'cylinder'"), vec3(0, 5, 0.5f), vec3(0, -1, 0));
    expect_near(tube.normal, vec3(0, 1, 0), 1e-3f, "cylinder");
    expect_near(vec3(tube.uv.x, tube.uv.y, 0), vec3(0.25f, 0.75f, 0), 1e-3f, "its uv");
    Surface disk = surface_along(load_scene("WorldBegin Shape 'disk'"), vec3(-0.75f, 0, -1), vec3(0, 0, 1));
    expect_near(disk.geom_normal, vec3(0, 0, 1), 1e-3f, "disk");
    expect_near(vec3(disk.uv.x, disk.uv.y, 0), vec3(0.5f, 0.25f, 0), 0.005f, "its uv");
    cr_expect_float_eq(mesh_volume(mesh_of("'sphere' 'float deform' 1")), 32 * M_PI / 3, 0.05);
}

Test(meshes, only_a_whole_sphere_stays_exact) {
    const Scene *scene = load_scene("WorldBegin Shape 'sphere' 'float zmin' -1 'float zmax' 7 'float phimax' 360");
    cr_expect_eq(aggregate_geometry(&scene->aggregate, 0, 0)->kind, GEOMETRY_SPHERE);
}

#define OCTAHEDRON                                                                                                     \
    "'loopsubdiv' 'point3 P' [1 0 0 -1 0 0 0 1 0 0 -1 0 0 0 1 0 0 -1] "                                                \
    "'integer indices' [0 2 4 2 1 4 1 3 4 3 0 4 2 0 5 1 2 5 3 1 5 0 3 5] "

// A vertex with four neighbours that sum to zero ends halfway to the centre.
Test(meshes, loop_vertices_lie_on_the_limit_surface_at_every_level) {
    for (int levels = 0; levels < 4; levels++) {
        const Mesh *mesh = mesh_of(arena_format(workspace.arena, OCTAHEDRON "'integer levels' %d", levels));
        cr_expect_eq(mesh->triangle_count, 8U << (2 * levels));
        cr_expect_eq(mesh->vertex_count, mesh->triangle_count / 2 + 2, "it is still one closed surface");
        expect_near(mesh_position(mesh, 0), vec3(0.5f, 0, 0), 1e-5f, "limit point");
        expect_near(vec3_load(mesh->normals), vec3(-1, 0, 0), 1e-5f, "as in pbrt, the clockwise side is outside");
    }
}

Test(meshes, a_flat_open_loop_surface_stays_flat_and_inside_its_border) {
    const Mesh *mesh = mesh_of("'loopsubdiv' 'point3 P' [0 0 1 1 0 1 1 1 1 0 1 1] 'integer indices' [0 1 2 0 2 3]");
    Bounds bounds = mesh_bounds(mesh);
    expect_near(bounds.low, vec3(1.0f / 24, 1.0f / 24, 1), 2e-3f, "a cubic B-spline's reach");
    expect_near(bounds.high, vec3(23.0f / 24, 23.0f / 24, 1), 2e-3f, "a cubic B-spline's reach");
}

Test(meshes, curves_that_look_alike_share_a_geometry) {
#define HAIR "Shape 'curve' 'point3 P' [0 0 0 0 1 0 0 2 0 0 3 0] 'float width' 0.001 "

    const Scene *many = load_scene("WorldBegin " HAIR HAIR HAIR "Translate 1 0 0 " HAIR "ObjectBegin 'o' " HAIR
                                   "ObjectEnd " HAIR "ObjectInstance 'o'");
    cr_expect_eq(many->aggregate.objects[0].geometry_count, 3);
    cr_expect_eq(aggregate_geometry(&many->aggregate, 0, 0)->curves->span_count, 3);
}

Test(meshes, displacement_refines_without_cracks) {
    workspace_write("t.ply", "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\n"
                             "property float z\nelement face 4\nproperty list uchar int vertex_indices\nend_header\n"
                             "0 0 0 3 0 0 0 1 0 0 0 2\n3 0 2 1 3 0 1 3 3 0 3 2 3 1 2 3\n");
    const Mesh *mesh = mesh_of("'plymesh' 'string filename' 't.ply' 'float edgelength' 0.3");
    cr_expect_eq(mesh->vertex_count, mesh->triangle_count / 2 + 2, "it is still one closed surface");
    cr_expect_float_eq(mesh_volume(mesh), 1, 1e-4);
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        Vec3 p[3];
        mesh_corners(mesh, i, p);
        cr_assert(vec3_largest(vec3(vec3_length(p[0] - p[1]), vec3_length(p[1] - p[2]), vec3_length(p[2] - p[0]))) <=
                  0.3001f);
    }
    cr_expect(mesh_volume(mesh_of("'plymesh' 'string filename' 't.ply' 'float displacement' 0.2")) > 1.5);
    expect_scene_refused("WorldBegin Shape 'plymesh' 'string filename' 't.ply' 'float edgelength' 1e-6",
                         "raise 'edgelength'");
}

// Triangles that cover a polygon exactly have its area; any that stray outside add to it.
Test(meshes, random_star_polygons_keep_their_area) {
    enum { MOST = 24 };
    uint32_t random = 1;
    for (uint32_t trial = 0; trial < 300; trial++) {
        uint32_t count = 4 + trial % (MOST - 3);
        Mesh *mesh = mesh_create(workspace.arena, count, count - 2, 0);
        uint32_t corners[MOST];
        for (uint32_t i = 0; i < count; i++) {
            random = random * 1664525U + 1013904223U;
            float radius = 0.1f + (float)(random >> 8) * 0x1p-24f;
            float angle = 2 * PI * (float)i / (float)count;
            vec3_store(mesh->positions + 3 * (size_t)i, vec3(cosf(angle), 0, sinf(angle)) * radius);
            corners[i] = i;
        }
        double area = 0;
        for (uint32_t i = 0; i < count; i++) {
            area += vec3_length(vec3_cross(mesh_position(mesh, i), mesh_position(mesh, (i + 1) % count))) / 2;
        }
        polygon_triangulate(mesh, corners, count, mesh->indices);
        cr_assert_float_eq(mesh_area(mesh), area, 1e-4, "trial %u", trial);
    }
}

Test(meshes, sticks_are_closed_and_face_outward) {
    Mesh *points = mesh_create(workspace.arena, 2, 0, 0);
    points->positions[3] = 1;
    Mesh *stick = sticks_create(points, (uint32_t[]){0, 1}, 1, workspace.arena);
    double volume = mesh_volume(stick);
    Transform away = transform_translate(vec3(0, 1, 1));
    mesh_transform(stick, &away);
    cr_expect(volume > 0);
    cr_expect_float_eq(mesh_volume(stick) / volume, 1, 0.01);
}

Test(meshes, impossible_shapes_are_refused) {
    const char *const cases[][2] = {
        {"'trianglemesh' 'point3 P' [0 0 0 1 0 0 0 1 0] 'integer indices' [0 1 3]", "names vertex 3"},
        {"'trianglemesh' 'point3 P' [0 0 0 1 0 0 0 1 0] 'integer indices' [0 1 -1]", "names vertex -1"},
        {"'trianglemesh' 'point3 P' [0 0 0 1 0 0 0 1 0 1 1 0]", "needs 'indices'"},
        {"'bilinearmesh' 'point3 P' [0 0 0 1 0 0 0 1 0]", "needs 'indices'"},
        {"'heightfield' 'integer nu' 60000 'integer nv' 60000 'float Pz' [0]", "has 1 heights"},
        {"'curve' 'point3 P' [0 0 0 1 0 0 0 1 0]", "needs 4 points"},
        {"'curve' 'string type' 'ribbon' 'point3 P' [0 0 0 1 0 0 2 0 0 3 0 0]", "needs 2 normals"},
        {OCTAHEDRON "'integer levels' 14", "the limit is"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_scene_refused(arena_format(workspace.arena, "WorldBegin Shape %s", cases[i][0]), cases[i][1]);
    }
}

Test(meshes, a_round_curve_has_a_tubes_normals_from_any_side) {
    const Scene *scene =
        load_scene("WorldBegin Shape 'curve' 'string type' 'cylinder' 'point3 P' [0 0 0 0 1 0 0 2 0 0 3 0]");
    for (int turn = 0; turn < 5; turn++) {
        Vec3 view = vec3(cosf((float)turn), 0, sinf((float)turn)), side = vec3_cross(view, vec3(0, 1, 0));
        Surface surface = surface_along(scene, vec3(0, 1.5f, 0) + 5 * view + 0.25f * side, -view);
        expect_near(surface.normal, vec3_normalize(view + side), 0.01f, "halfway to the edge");
        cr_expect_float_eq(surface.uv.x, 0.5f, 1e-3f);
    }
}
