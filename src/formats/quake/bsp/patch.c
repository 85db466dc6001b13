#include "formats/quake/bsp/patch.h"

// Every curved piece gets the same number of steps, so neighbours meet at the same points and cannot crack.
enum { CURVED_STEPS = 8 };
static const float STRAIGHT_WITHIN = 0.01f;

// One way across the grid.
typedef struct Run {
    int length, stride;
} Run;

static int steps_along(const LevelVertex *controls, Run along, Run across) {
    for (ptrdiff_t row = 0; row < across.length; row++) {
        for (ptrdiff_t i = 1; i < along.length; i += 2) {
            const LevelVertex *middle = controls + row * across.stride + i * along.stride;
            Vec3 bend = middle[-along.stride].position + middle[along.stride].position - 2 * middle->position;
            if (vec3_length(bend) > STRAIGHT_WITHIN) {
                return CURVED_STEPS;
            }
        }
    }
    return 1;
}

static void add_weighted(LevelVertex *sum, const LevelVertex *vertex, float weight) {
    sum->normal += weight * vertex->normal;
    sum->light += weight * vertex->light;
    sum->uv = (Vec2){sum->uv.x + weight * vertex->uv.x, sum->uv.y + weight * vertex->uv.y};
    sum->light_uv =
        (Vec2){sum->light_uv.x + weight * vertex->light_uv.x, sum->light_uv.y + weight * vertex->light_uv.y};
}

// The first control of the piece that holds `step`, and the weights of its three.
static int basis(int step, int steps, int length, Vec3 *weights) {
    int piece = MIN(step / steps, length / 2 - 1);
    float t = (float)(step - piece * steps) / (float)steps;
    *weights = vec3(square(1 - t), 2 * t * (1 - t), t * t);
    return 2 * piece;
}

// Positions are summed exactly, so that they do not depend on which way round a neighbour stores the same edge.
static LevelVertex evaluate(const LevelVertex *first, int width, Vec3 across, Vec3 down) {
    LevelVertex sum = {0};
    double position[3] = {0};
    for (int j = 0; j < 3; j++) {
        for (int i = 0; i < 3; i++) {
            const LevelVertex *control = &first[j * width + i];
            add_weighted(&sum, control, across[i] * down[j]);
            for (int axis = 0; axis < 3; axis++) {
                position[axis] += (double)(across[i] * down[j]) * control->position[axis];
            }
        }
    }
    sum.position = vec3((float)position[0], (float)position[1], (float)position[2]);
    sum.normal = vec3_normalize_or(sum.normal, vec3_splat(0));
    return sum;
}

bool patch_add(Level *level, const LevelVertex *controls, int width, int height, Load *load) {
    int steps_across = steps_along(controls, (Run){width, 1}, (Run){height, width});
    int steps_down = steps_along(controls, (Run){height, width}, (Run){width, 1});
    int columns = width / 2 * steps_across + 1;
    int rows = height / 2 * steps_down + 1;
    if (!level_check_size(level, (size_t)columns * rows, load->diag)) {
        return false;
    }
    for (int y = 0; y < rows; y++) {
        for (int x = 0; x < columns; x++) {
            Vec3 across;
            Vec3 down;
            int first = basis(y, steps_down, height, &down) * width + basis(x, steps_across, width, &across);
            uint32_t here = (uint32_t)level->vertices.count;
            ARRAY_PUSH(load->arena, &level->vertices, evaluate(controls + first, width, across, down));
            if (x > 0 && y > 0) {
                uint32_t above = here - (uint32_t)columns;
                level_add_triangle(level, load->arena, above - 1, here - 1, above);
                level_add_triangle(level, load->arena, above, here - 1, here);
            }
        }
    }
    return true;
}
