// image/guides.h: what the camera sees at each pixel, without any light: surfaces, edges and a depth map.
//
// The guide tracer writes these and the styles read them. Mirrors and clear glass are looked through, so everything
// here belongs to the first non-delta surface unless it says otherwise. All arrays lie in an arena.
#pragma once

#include "math/frame.h"

typedef struct GuideMaterial {
    const char *name;
    const char *group;            // "model", "wall", "water" or "background"
    const char *shape, *instance; // their names; empty if they have none
} GuideMaterial;

enum { GUIDE_BACKGROUND = 0 }; // the material of no surface at all

// One surface's fraction of one pixel, along the world's axes.
typedef struct GuidePoint {
    Vec3 position;       // from the guides' origin; for the background, the direction
    Vec3 carry;          // see `guides_rest_position`
    Vec3 normal, bumped; // before and after bump mapping; unit, on the side that is seen
    Vec3 view;           // unit, back along the path
    Vec3 albedo;
    Vec3 filtered;   // the albedo with its texture's detail flattened
    Vec3 throughput; // the fraction of the surface's light that reaches the camera
    float coverage;  // a pixel's points add up to 1
    float depth;     // along the whole path; 0 for the background
    float footprint; // the width of a pixel here
    float sunlit;    // under an ocean, the cosine toward the sun through a flat sea, or 0 in its shadow
    uint32_t material;
    uint32_t via;    // the material of the first mirror or window on the way, else GUIDE_BACKGROUND
    uint32_t object; // a hash of the shape, its instance and the way there
    uint32_t next;   // the same pixel's next point, which has a higher number, or 0
} GuidePoint;

typedef enum EdgeFlags {
    EDGE_SILHOUETTE = 1, // one surface hides another
    EDGE_CONTACT = 2,    // two objects meet at an angle
    EDGE_CREASE = 4,     // one surface folds
    EDGE_BORDER = 8,     // two materials meet
    EDGE_MESH = 16,      // two triangles meet
    EDGE_RIM = 32,       // a clear surface turns into a mirror, as round Snell's window
    EDGE_IN_WAVES = 64,  // it is seen by reflection in the ocean
} EdgeFlags;

// Samples lie on a grid of half pixels, with sample (i, j) at pixel position (i/2 + 1/4, j/2 + 1/4). Link
// 2 (2 j width + i) joins it to the sample on its right, and the next number to the one below.
enum { GUIDE_GRID = 2 };

// Where an edge crosses a link. Nothing here is a choice of style.
typedef struct GuideEdge {
    uint32_t link;
    uint32_t flags;    // EdgeFlags
    uint32_t material; // of the surface that owns the edge: the one in front, or a model beside a wall
    uint32_t owner;    // which end of the link that surface is at: 0 or 1
    float along;       // from 0 to 1
    float depth;       // along the path
    float weight;      // how much of the surface's light reaches the camera
    float gap;         // of a silhouette: how high it stands above the hidden surface, in pixel widths
    float angle;       // between the shading normals, in degrees
    float facet_angle; // between the triangles of a low-polygon mesh, in degrees; else 0
} GuideEdge;

// The models as the key light sees them, along `frame.z`, which is the way that the light travels.
typedef struct ShadowMap {
    int side; // in texels; 0 if no model is in view
    Frame frame;
    Vec3 corner;    // of the first texel, at depth 0, from the guides' origin
    float texel;    // its width
    float radius;   // of a typical model
    float *model;   // depth of the first model, or a negative number
    float *under;   // of the last model before the wall
    float *stopper; // depth of the first wall behind that model
} ShadowMap;

// How far a pixel's normal is turned by smoothing it over its mesh, at each of four scales that double. The turns are
// along x and y of `relief_frame`.
enum { RELIEF_SCALES = 4 };
typedef struct Relief {
    Vec2 turns[RELIEF_SCALES];
} Relief;

static inline Frame relief_frame(Vec3 normal) {
    return frame_along(normal, (Vec3){0.48f, 0.6f, 0.64f});
}

typedef enum GuideLineFlags { GUIDE_LINE_BEGINS = 1, GUIDE_LINE_OF_FORM = 2 } GuideLineFlags;

// A point of a line that lies within a surface: along a dark streak of its texture, or a valley of its form.
typedef struct GuideLinePoint {
    uint32_t pixel, flags;
    Vec2 offset;    // from the pixel's centre
    float strength; // for a texture, about how much darker the streak is, as a logarithm
    float width;    // of the streak, in pixels
} GuideLinePoint;

// The others come only with the first, which includes light and haze.
typedef enum GuideParts {
    GUIDES_SURFACES = 1,
    GUIDES_EDGES = 2,
    GUIDES_SHADOWS = 4,
    GUIDES_RELIEF = 8,
    GUIDES_INNER_LINES = 16,
    GUIDES_WHOLE = 31
} GuideParts;

typedef struct Guides {
    int width, height;
    GuidePoint *points; // first each pixel's largest, row by row, then the others
    size_t point_count;
    GuideEdge *edges;
    size_t edge_count;
    Relief *relief; // for each pixel; or NULL
    GuideLinePoint *inner_lines;
    size_t inner_count;
    GuideMaterial *materials;
    size_t material_count;
    Vec3 origin;  // where the camera is: positions from here need the same few digits anywhere in the world
    Frame camera; // x to the right, y up, z forward
    ShadowMap shadow_map;
} Guides;

static inline size_t guides_link_count(const Guides *guides) {
    return (size_t)2 * GUIDE_GRID * GUIDE_GRID * guides->width * guides->height;
}

// Where a point lies in a frame that moves with its object, in the world's units. In a still, that is the world.
static inline Vec3 guides_rest_position(const Guides *guides, const GuidePoint *point) {
    return point->material == GUIDE_BACKGROUND ? point->position : point->position + (guides->origin + point->carry);
}

// The most pixels whose links can be numbered.
#define LIMIT_GUIDE_PIXELS (1 << 26)
