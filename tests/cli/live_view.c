// A listener on the loopback address plays the part of the tev viewer.
#include "fixture.h"

#include "base/reader.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

TestSuite(live_view, .init = fixture_open, .fini = workspace_close);

enum { CREATE_IMAGE = 4, UPDATE_IMAGE_V3 = 6 };

// The system chooses the port. Until `listen` is called, connections to it are refused.
static int bind_loopback(int *port) {
    int server = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    cr_assert(server >= 0 && bind(server, (struct sockaddr *)&address, size) == 0 &&
              getsockname(server, (struct sockaddr *)&address, &size) == 0);
    *port = ntohs(address.sin_port);
    return server;
}

static bool receive_packet(int connection, Reader *packet) {
    uint32_t length = 0;
    if (recv(connection, &length, sizeof length, MSG_WAITALL) != sizeof length) {
        return false;
    }
    size_t size = length - sizeof length;
    uint8_t *bytes = arena_alloc(workspace.arena, size, 1);
    cr_assert_eq(recv(connection, bytes, size, MSG_WAITALL), (ssize_t)size);
    *packet = (Reader){{bytes, size}};
    return true;
}

static void expect_string(Reader *packet, const char *wanted) {
    const uint8_t *text = reader_take(packet, strlen(wanted) + 1, 1);
    cr_assert(text && memcmp(text, wanted, strlen(wanted) + 1) == 0, "expected '%s'", wanted);
}

static void expect_channels(Reader *packet) {
    cr_assert_eq(reader_i32(packet), 3);
    expect_string(packet, "R");
    expect_string(packet, "G");
    expect_string(packet, "B");
}

static Image read_create(Reader *packet) {
    int width = reader_i32(packet);
    int height = reader_i32(packet);
    expect_channels(packet);
    cr_assert_eq(reader_left(packet), 0);
    return image_create(workspace.arena, width, height, 3);
}

static void read_update(Reader *packet, const Image *image) {
    expect_channels(packet);
    int region[4];      // x, y, width, height
    uint64_t layout[6]; // each channel's offset, then each one's stride
    for (int i = 0; i < 4; i++) {
        region[i] = reader_i32(packet);
    }
    for (int i = 0; i < 6; i++) {
        layout[i] = reader_u64(packet);
    }
    cr_assert(region[0] + region[2] <= image->width && region[1] + region[3] <= image->height);
    for (int pixel = 0; pixel < region[2] * region[3]; pixel++) {
        for (int c = 0; c < 3; c++) {
            Reader value = {packet->bytes, packet->offset + (layout[c] + pixel * layout[3 + c]) * sizeof(float)};
            image_pixel(image, region[0] + pixel % region[2], region[1] + pixel / region[2])[c] = reader_f32(&value);
            cr_assert_not(value.overrun);
        }
    }
}

Test(live_view, the_viewer_ends_with_the_finished_picture) {
    int port;
    int server = bind_loopback(&port);
    cr_assert_eq(listen(server, 1), 0);
    pid_t process = program_start(
        arena_format(workspace.arena,
                     "\"$SHOAL\" render drop.pbrt --resolution 20x70 -o a.exr --display-server 127.0.0.1:%d", port));
    int connection = accept(server, NULL, NULL);
    Image seen = {0};
    for (Reader packet; receive_packet(connection, &packet);) {
        int type = reader_u8(&packet);
        reader_u8(&packet); // whether to take the focus
        expect_string(&packet, "a.exr");
        cr_assert_eq(type, seen.pixels ? UPDATE_IMAGE_V3 : CREATE_IMAGE);
        if (seen.pixels) {
            read_update(&packet, &seen);
        } else {
            seen = read_create(&packet);
        }
    }
    expect_done(program_wait(process));
    Image written = workspace_image("a.exr");
    cr_expect_leq(picture_difference(&seen, &written), ROUNDING);
}

Test(live_view, a_viewer_that_is_absent_or_stuck_does_not_stop_the_render) {
    int port;
    int server = bind_loopback(&port);
    expect_failure(run_shoal("render drop.pbrt -o a.png --display-server 127.0.0.1:%d", port), 0, "cannot reach");

    // It never reads, and the pictures are larger than the connection's buffers.
    cr_assert_eq(listen(server, 1), 0);
    workspace_write("empty.pbrt", "WorldBegin\n");
    expect_done(
        run_shoal("render empty.pbrt --resolution 800x600 --spp 2 -o b.jpg --display-server 127.0.0.1:%d", port));
    cr_expect(workspace_has("a.png") && workspace_has("b.jpg"));
}
