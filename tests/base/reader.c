#include "base/reader.h"

#include <criterion/criterion.h>

static const uint8_t data[] = {0xFE, 0xFF, 0x00, 0x00, 0x80, 0x3F, 'a', 'b'};
static const Reader whole = {.bytes = {data, sizeof data}};

Test(reader, reads_both_byte_orders) {
    Reader reader = whole;
    cr_expect_eq(reader_i16(&reader), -2);
    cr_expect_eq(reader_f32(&reader), 1);
    char name[3];
    reader_name(&reader, 2, name);
    cr_expect_str_eq(name, "ab");
    cr_expect_not(reader.overrun);
    reader = (Reader){.bytes = whole.bytes, .big_endian = true};
    cr_expect_eq(reader_u64(&reader), 0xFEFF0000803F6162);
}

Test(reader, gives_zeros_from_the_first_overrun_on) {
    Reader reader = reader_slice(&whole, 5, 3, 1);
    cr_expect_eq(reader_u32(&reader), 0);
    cr_expect_eq(reader_u8(&reader), 0);
    cr_expect(reader.overrun);
}

Test(reader, trusts_no_count_or_offset) {
    static const int64_t wrong[][2] = {{-1, 1}, {0, -1}, {9, 0}, {4, 2}, {INT64_MAX, 1}, {0, INT64_C(1) << 62}};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        Reader slice = reader_slice(&whole, wrong[i][0], wrong[i][1], 4);
        cr_expect(slice.overrun && reader_left(&slice) == 0, "case %zu", i);
    }
    cr_expect_not(reader_slice(&whole, sizeof data, 0, 4).overrun);
}
