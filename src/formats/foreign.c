// Names the formats that people bring, and that Shoal does not read.
#include "formats/input.h"

typedef struct Foreign {
    const char *extensions; // each with its dot, and a space after it
    const char *magic;      // or NULL
    const char *kind, *advice;
} Foreign;

#define EXPORT "export it as glTF"
#define TO_STYLE "`shoal stylize` takes pictures"

static const Foreign formats[] = {
    {".blend .blend1 ", "BLENDER", "a Blender file", EXPORT},
    {".usd .usdz .usdc ", "PXR-USDC", "a USD file", EXPORT},
    {".usda ", "#usda", "a USD file", EXPORT},
    {".abc ", "Ogawa", "an Alembic file", EXPORT},
    {".max ", NULL, "a 3ds Max file", EXPORT},
    {".ma .mb ", "//Maya", "a Maya file", EXPORT},
    {".c4d ", NULL, "a Cinema 4D file", EXPORT},
    {".hip .hipnc .hiplc .bgeo ", NULL, "a Houdini file", EXPORT},
    {".skp ", NULL, "a SketchUp file", EXPORT},
    {".3dm ", "3D Geometry File Format", "a Rhino file", EXPORT},
    {".ztl .zpr ", NULL, "a ZBrush file", "export it as OBJ"},
    {".step .stp .iges .igs .dwg .sldprt .f3d .fcstd .scad ", NULL, "a CAD file", "export it as STL, 3MF or glTF"},
    {".las .laz .e57 .pcd ", "LASF", "a point cloud", "convert it to PLY"},
    {".vox ", "VOX ", "a MagicaVoxel file", "export it as OBJ"},
    {".drc ", "DRACO", "a bare Draco mesh", "convert it to glTF or PLY"},
    {".rib ", "##RenderMan", "a RenderMan scene", "Shoal reads pbrt's"},
    {".pov ", NULL, "a POV-Ray scene", "Shoal reads pbrt's"},
    {".mtlx ", NULL, "a MaterialX file", "write its values into a Material \"openpbr\""},
    {".map ", NULL, "the source of a Quake map", "compile it to a .bsp with qbsp or q3map2"},
    {".wad ", "WAD2", "an archive of textures", "give Shoal the map that uses them"},
    {".mtl ", "newmtl", "an OBJ's materials", "give Shoal the .obj"},
    {".vdb .nvdb ", "NanoVDB", "a volume", "name it in a scene's medium of type \"nanovdb\""},
    {".ies ", "IESNA", "a lamp's profile", "name it in a light's \"ies\""},
    {".style ", NULL, "a style", "give it with --style"},
    {".sums ", NULL, "a checkpoint", "give it with --checkpoint, or to `shoal merge`"},
    {".png ", "\x89PNG", "a picture", TO_STYLE},
    {".jpg .jpeg ", "\xff\xd8\xff", "a picture", TO_STYLE},
    {".exr .tif .tiff .tga .bmp .webp .gif .psd ", "v/1\1", "a picture", TO_STYLE},
    {".hdr ", "#?RADIANCE", "a picture", TO_STYLE},
    {".pdf ", "%PDF", "a PDF document", "Shoal renders scenes, models and maps"},
    {".7z .rar .tar .xz ", "Rar!", "an archive", "unpack it first"},
};

static bool matches(const Foreign *format, const char *path, Bytes start) {
    const char *extension = path_extension(path),
               *found = extension[0] ? strcasestr(format->extensions, extension) : NULL;
    while (found && found[strlen(extension)] != ' ') {
        found = strcasestr(found + 1, extension);
    }
    return found || (format->magic && start.size >= strlen(format->magic) &&
                     memcmp(start.data, format->magic, strlen(format->magic)) == 0);
}

bool input_refuse_foreign(const char *path, Bytes start, Diag *diag, Place place) {
    static const Foreign mitsuba = {.kind = "a Mitsuba scene", "Shoal reads pbrt's"},
                         pointer = {.kind = "a Git LFS pointer, not the file itself", "run `git lfs pull`"};
    const char *text = start.size > 0 ? (const char *)start.data : "";
    const Foreign *found = strstr(text, "version https://git-lfs") == text    ? &pointer
                           : text[0] == '<' && strstr(text, "<scene version") ? &mitsuba
                                                                              : NULL;
    for (size_t i = 0; !found && i < COUNT_OF(formats); i++) {
        found = matches(&formats[i], path, start) ? &formats[i] : NULL;
    }
    return !found ||
           diag_error(diag, place, "'%s' is %s, which Shoal cannot render; %s", path, found->kind, found->advice);
}
