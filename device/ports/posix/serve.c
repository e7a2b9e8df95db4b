/* The board's half of a port: a pty is the serial line, and the system's clock gives the tick. */
#define _XOPEN_SOURCE 700
#define _DEFAULT_SOURCE /* for cfmakeraw */
#define _DARWIN_C_SOURCE

#include "serve.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#define CHUNK 65536 /* also the longest message, for a library that cannot stream */
#define TICK_MS 250

static int line;

/* As on a real line, what nobody reads is lost once the pty is full. */
static void send_reply(const uint8_t *bytes, size_t size)
{
    for (ssize_t sent; size > 0 && (sent = write(line, bytes, size)) > 0; size -= (size_t)sent)
        bytes += sent;
}

/* Returns the path for clients, or NULL. */
static const char *open_pty(void)
{
    line = posix_openpt(O_RDWR | O_NOCTTY);
    if (line < 0 || grantpt(line) || unlockpt(line) || fcntl(line, F_SETFL, O_NONBLOCK))
        return NULL;
    /* This end stays open too. Otherwise poll reports a hang-up for as long as no client has it. */
    const char *path = ptsname(line);
    const int keeper = path ? open(path, O_RDWR | O_NOCTTY) : -1;
    struct termios settings;
    if (keeper < 0 || tcgetattr(keeper, &settings))
        return NULL;
    cfmakeraw(&settings);
    return tcsetattr(keeper, TCSANOW, &settings) ? NULL : path;
}

static uint64_t now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

int serve_on_pty(const gold448_server_table *table, const char *build)
{
    static uint8_t buffer[GOLD448_SERVER_BUFFER_SIZE(CHUNK)];
    const gold448_server_port port = {
        .buffer = buffer,
        .buffer_size = sizeof buffer,
        .send = send_reply,
        .board = "posix",
        .build = build,
    };
    const char *path = open_pty();
    if (!path || !gold448_server_start(&port, table) || puts(path) < 0 || fflush(stdout)) {
        perror("cannot offer a pty");
        return EXIT_FAILURE;
    }
    for (;;) {
        const uint64_t before = now_ms();
        poll(&(struct pollfd){.fd = line, .events = POLLIN}, 1, TICK_MS);
        const uint64_t waited = now_ms() - before;
        gold448_server_tick(waited < UINT16_MAX ? (uint16_t)waited : UINT16_MAX);

        uint8_t bytes[4096];
        const ssize_t count = read(line, bytes, sizeof bytes);
        if (count < 0 && errno != EAGAIN && errno != EINTR) {
            perror(path);
            return EXIT_FAILURE;
        }
        for (ssize_t i = 0; i < count; i++)
            gold448_server_receive(bytes[i]);
    }
}
