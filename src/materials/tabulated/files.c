#include "materials/tabulated/files.h"

#include "materials/lobes/albedo_table.h"

const float *table_floats(Reader *reader, size_t count, Arena *arena) {
    const uint8_t *bytes = reader_take(reader, count, sizeof(float));
    float *floats = bytes ? arena_copy(arena, bytes, count * sizeof(float)) : NULL;
    for (size_t i = 0; floats && i < count; i++) {
        floats = fabsf(floats[i]) < 1e12f ? floats : NULL;
    }
    return floats;
}

static Vec3 measure_albedo(const Tabulated *table) {
    enum { DRAWS = 233 };
    Vec3 view = vec3(0.5f, 0, 0.866f), sum = vec3_splat(0);
    for (int i = 0; i < DRAWS; i++) {
        Vec2 u = facet_numbers((FacetDraw){i, DRAWS}, 0);
        Vec3 direction = table->draw(table, view, 1, vec3(u.x, u.y, facet_numbers((FacetDraw){i, DRAWS}, 1).x));
        Vec4 value = direction[2] != 0 ? table->eval(table, view, 1, direction) : (Vec4){0};
        sum += value[3] > 0 ? value / value[3] * (direction[2] < 0 ? square(table->eta) : 1) : (Vec4){0};
    }
    return reflectance_of(sum / (float)DRAWS);
}

bool setup_tabulated(MaterialSetup *setup, const char *param, TableReader *read) {
    Load *load = setup->load;
    Place place = params_place(setup->params, param);
    const char *path = finder_find(&load->finder, params_string(setup->params, param), place);
    if (!path) {
        return false;
    }
    const char *name = arena_format(load->arena, "%s %s", setup->material->name, path);
    Tabulated *table = map_get(&load->tables, name);
    if (!table) {
        Arena *scratch = arena_create(load->arena);
        Bytes bytes;
        const char *fault = NULL;
        table = file_read(path, scratch, load->diag, place, &bytes) ? read(bytes, load->arena, &fault) : NULL;
        arena_destroy(scratch);
        if (!table) {
            return fault && diag_error(load->diag, place, "'%s' %s", path, fault);
        }
        table->albedo = measure_albedo(table);
        map_put(&load->tables, load->arena, name, table);
    }
    setup->material->eta = table->eta;
    setup->tables = table;
    return true;
}
