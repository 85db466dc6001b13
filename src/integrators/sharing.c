#include "integrators/sharing.h"

#include "math/morton.h"

// The widths of the first pass's blocks, in pixels; but no wider than so many radians, or mean free paths.
static const float SURFACE_BLOCK = 12, MEDIUM_BLOCK = 16;
static const float WIDEST_SURFACE_ANGLE = 0.025f, WIDEST_MEDIUM_ANGLE = 0.06f, WIDEST_DEPTH = 0.05f;
static const float STEADY_PASSES = 32; // before the blocks shrink much

// How alike the members of a share are: steps to a unit of a direction, and to a doubling of a distance.
static const float NORMAL_STEPS = 1, DIRECTION_STEPS = 4, DEPTH_STEPS = 2, LENGTH_STEPS = 0.7f;

static const float LEAST_MATTE = 0.25f; // share of a surface's reflectance
enum { PATHS_PER_TRACER = 2 };

void share_plan_init(SharePlan *plan) {
    *plan = (SharePlan){0};
    for (uint32_t i = 0; i < TILE * TILE; i++) {
        plan->offsets[i] = (Pixel){(int)morton_decode2(i), (int)morton_decode2(i >> 1)};
    }
}

// Each pixel counts as lying up to `reach` from where it is, which hides the blocks' edges. The pattern repeats with
// the tiles, so every pixel is still in exactly one. The order is a Z curve, mirrored by chance, since it decides who
// traces.
static void scatter_pixels(SharePlan *plan, float reach, Rng *rng) {
    enum { SPAN = 2 * TILE, MARGIN = TILE / 2 };
    bool is_taken[SPAN * SPAN] = {0};
    uint32_t shuffle = rng_bits(rng) % (SPAN * SPAN);
    for (int y = 0; y < TILE; y++) {
        for (int x = 0; x < TILE; x++) {
            Vec4 moved = vec3_floor(vec3((float)x, (float)y, 0) + 0.5f + (2 * rng_vec4(rng) - 1) * reach);
            Pixel place = {((int)moved[0] + TILE) % TILE, ((int)moved[1] + TILE) % TILE};
            plan->places[(y + TILE - plan->shift.y) % TILE * TILE + (x + TILE - plan->shift.x) % TILE] = place;
            is_taken[morton_encode2(x + place.x - (int)moved[0] + MARGIN, y + place.y - (int)moved[1] + MARGIN)] = true;
        }
    }
    int count = 0;
    for (uint32_t i = 0; i < SPAN * SPAN; i++) {
        uint32_t code = i ^ shuffle;
        if (is_taken[code]) {
            plan->offsets[count++] =
                (Pixel){(int)morton_decode2(code) - MARGIN, (int)morton_decode2(code >> 1) - MARGIN};
        }
    }
}

// A block's area shrinks as the cube root of the pass number, like the photons' cells.
void share_plan_set_pass(SharePlan *plan, uint32_t seed, uint32_t pass, float spread) {
    for (uint32_t i = 0; i < COUNT_OF(plan->points); i++) {
        plan->points[i] = sobol_point(i, hash_pair(seed, pass));
    }
    Vec4 u = unit_from_bits4(sobol_point(pass, hash_pair(~seed, 1)));
    plan->shift = (Pixel){(int)(u[0] * TILE), (int)(u[1] * TILE)};
    plan->u_blocks = u[2];
    plan->jitter = unit_from_bits4(sobol_point(pass, hash_pair(~seed, 2)));
    plan->narrowing = powf(1 + (float)pass / STEADY_PASSES, -1.0f / 6);
    Rng rng = rng_seeded(seed, pass);
    scatter_pixels(plan, minf(0.5f * WIDEST_SURFACE_ANGLE / spread, RAGGED) * plan->narrowing, &rng);
}

void sharing_begin(Sharing *sharing, const SharePlan *plan) {
    sharing->plan = plan;
    sharing->share_count = sharing->claim_count = 0;
    memset(sharing->slots, 0, sizeof sharing->slots);
}

// Which block of its tile a pixel is in, where blocks should be `width` pixels wide.
static uint32_t block_key(const SharePlan *plan, Pixel pixel, float width) {
    int across = (int)minf(TILE / maxf(width * plan->narrowing, 1) + plan->u_blocks, TILE);
    Pixel place = plan->places[pixel.y % TILE * TILE + pixel.x % TILE];
    int x = place.x * across / TILE;
    int y = place.y * across / TILE;
    return (uint32_t)((across * TILE + y) * TILE + x);
}

// `place` is counted in steps. It is rounded differently in each pass, so that no border stays put.
static uint64_t make_key(const SharePlan *plan, const Path *path, float width, Vec4 place) {
    Int4 steps = __builtin_convertvector(vec3_floor(place + plan->jitter), Int4) & 0xff;
    uint32_t cell = (uint32_t)steps[0] | (uint32_t)steps[1] << 8 | (uint32_t)steps[2] << 16 | (uint32_t)steps[3] << 24;
    return (uint64_t)(block_key(plan, path->pixel, width) << 16 | (path->depth & 0xff) << 8 |
                      (path->boundary_count & 0xff))
               << 32 |
           cell;
}

static Share *find_share(Sharing *sharing, uint64_t key, const void *matter, Vec4 u) {
    uint32_t slot = hash_pair((uint32_t)key, (uint32_t)(key >> 32)) % COUNT_OF(sharing->slots);
    for (; sharing->slots[slot]; slot = (slot + 1) % COUNT_OF(sharing->slots)) {
        Share *share = &sharing->shares[sharing->slots[slot] - 1];
        if (share->key == key && share->matter == matter) {
            return share;
        }
    }
    Share *share = &sharing->shares[sharing->share_count++];
    sharing->slots[slot] = (uint16_t)sharing->share_count;
    *share = (Share){.key = key, .matter = matter, .mask = __builtin_convertvector(u * 0x1p32f, Bits4)};
    return share;
}

// A path traces in its turn, and also if those that have traced so far are too dark to speak for it.
static Duty join(Sharing *sharing, const Path *path, Share *share, Vec3 strength) {
    strength = vec3_max(strength, vec3_splat(1e-20f));
    sharing->claims[sharing->claim_count++] = (Claim){strength, share, path->sample};
    if (share->members++ % PATHS_PER_TRACER != 0 && !mask_any(strength > 2 * share->strength)) {
        return (Duty){.borrows = true};
    }
    share->strength += strength;
    Bits4 point = sharing->plan->points[share->tracers++ % (TILE * TILE)] ^ sharing->plan->points[0];
    return (Duty){.light = share->light, .numbers = unit_from_bits4(point ^ share->mask)};
}

static bool is_matte(const Bsdf *bsdf, Vec3 view, Vec3 albedo) {
    Vec3 normal = bsdf_normal_above(bsdf);
    Vec3 direction = vec3_normalize(2 * normal + view);
    return PI * vec3_sum(bsdf_eval(bsdf, direction).value) >= LEAST_MATTE * vec3_sum(albedo);
}

Duty sharing_join_surface(Sharing *sharing, const Vertex *vertex, Vec4 u) {
    const Path *path = vertex->path;
    Vec3 albedo = bsdf_albedo(&vertex->bsdf);
    if (sharing->claim_count == MOST_CLAIMS || !is_matte(&vertex->bsdf, vertex->surface.view, albedo)) {
        return (Duty){0};
    }
    Vec4 place = bsdf_normal_above(&vertex->bsdf) * NORMAL_STEPS;
    place[3] = log2f(path->travelled + 1e-30f) * DEPTH_STEPS;
    uint64_t key = make_key(sharing->plan, path, minf(WIDEST_SURFACE_ANGLE / path->spread, SURFACE_BLOCK), place);
    return join(sharing, path, find_share(sharing, key, vertex->surface.part->material, u), path->throughput * albedo);
}

Duty sharing_join_medium(Sharing *sharing, const Path *path, Vec3 transmittance, Vec4 u) {
    const Medium *medium = path->medium;
    if (sharing->claim_count == MOST_CLAIMS || vec3_is_zero(medium->sigma_s) || !vec3_is_zero(medium->emission)) {
        return (Duty){0};
    }
    Vec3 sigma_t = medium->sigma_a + medium->sigma_s;
    float width = minf(minf(WIDEST_MEDIUM_ANGLE / path->spread, WIDEST_DEPTH / (path->width * vec3_largest(sigma_t))),
                       MEDIUM_BLOCK);
    Vec4 place = path->depth > 0 ? path->ray.direction * DIRECTION_STEPS : vec3_splat(0);
    place[3] = log2f(1 / (path->ray.length + 1e-30f) + 0.5f * vec3_mean(sigma_t)) * LENGTH_STEPS;
    uint64_t key = make_key(sharing->plan, path, width, place);
    return join(sharing, path, find_share(sharing, key, medium, u),
                path->throughput * vec3_max(1 - transmittance, vec3_splat(1e-6f)));
}

void sharing_finish(const Sharing *sharing) {
    for (int i = 0; i < sharing->claim_count; i++) {
        const Claim *claim = &sharing->claims[i];
        Vec3 part = claim->strength / claim->share->strength;
        for (int layer = 0; layer < LIGHT_LAYERS; layer++) {
            claim->sample->light[layer] += claim->share->light[layer] * part;
        }
    }
}
