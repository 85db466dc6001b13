#include "image/mark.h"
#include "render/output.h"
#include "support/program.h"

TestSuite(mark, .init = workspace_open, .fini = workspace_close);

static Bytes marked(const char *name, Mark mark) {
    static float pixels[] = {1, 0, 0, 0, 1, 0};
    static const char svg[] = "<svg/>\n";
    Output output = {.shown = {2, 1, 3, pixels}, .svg = {(const uint8_t *)svg, strlen(svg)}};
    Bytes file;
    cr_assert(output_encode(&output, name, mark, workspace.arena, &workspace.diag, &file), "%s", workspace.messages);
    return file;
}

Test(mark, every_format_keeps_it_and_stays_a_picture) {
    const char *const names[] = {"a.png", "a.exr", "a.jpg", "a.tga", "a.bmp", "a.svg"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Mark given = {i % 2, 0xabc00000 + i, 1000 * i}, found = {0};
        Bytes file = marked(names[i], given);
        cr_assert(mark_read(workspace_write_bytes(names[i], file.data, file.size), &found), "%s", names[i]);
        cr_expect(found.is_finished == given.is_finished && found.render == given.render &&
                  found.samples == given.samples);
        if (image_can_encode(names[i])) {
            Image picture = workspace_image(names[i]);
            cr_expect(picture.width == 2 && picture.pixels[0] > 0.5f && picture.pixels[4] > 0.5f, "%s", names[i]);
        }
    }
}

Test(mark, a_cut_or_changed_file_has_none) {
    Bytes file = marked("a.png", (Mark){true, 1, 2});
    size_t end = (const uint8_t *)memmem(file.data, file.size, "seal=", 5) - file.data + strlen("seal=00000000");
    Mark mark;
    for (size_t i = 0; i < file.size; i++) {
        cr_assert_not(mark_read(workspace_write_bytes("cut.png", file.data, i), &mark), "%zu bytes", i);
        uint8_t *changed = arena_copy(workspace.arena, file.data, file.size);
        changed[i] ^= 1;
        bool is_chunks_checksum = i >= end && i < end + 4;
        cr_assert_eq(mark_read(workspace_write_bytes("changed.png", changed, file.size), &mark), is_chunks_checksum,
                     "%zu", i);
    }
}

// Never make this file again: a later Shoal must still know the pictures of this one.
Test(mark, version_1_is_still_known) {
    Mark mark;
    cr_assert(mark_read(SHOAL_SOURCE_DIR "/tests/fuzz/corpus/mark/good-version-1", &mark));
    cr_expect(mark.is_finished && mark.samples == 3);
}
