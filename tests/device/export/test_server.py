"""The exported server fits into other people's builds."""

import re
import shutil

import pytest

from buildsys import nanopb
from gold448.link import frames, messages
from support.building import quietly

pytestmark = pytest.mark.slow

WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wvla", "-Werror"]
# What an SDK may define everywhere, for its own Nanopb.
OTHER_NANOPB = [
    "-DPB_ENABLE_MALLOC",
    "-DPB_FIELD_32BIT",
    "-DPB_WITHOUT_64BIT",
    "-DPB_VALIDATE_UTF8",
]
PROJECT = """
cmake_minimum_required(VERSION 3.16)
project(app C CXX)
add_subdirectory(kit/server)
add_library(their_nanopb OBJECT {nanopb})
add_executable(app app.cpp $<TARGET_OBJECTS:their_nanopb>)
target_link_libraries(app PRIVATE gold448::server)
"""
# Answers the hello of docs/protocol.md, and has names that the server must leave free.
APP = r"""
#include <cstdio>

#include "gold448_server.h"

extern "C" {
int crc32, wipe, frame_read, server_init, server, NO_ERROR;
}

static uint8_t buffer[GOLD448_SERVER_BUFFER_SIZE(64)];
static gold448_server_port port;
static gold448_server_table table;

int main()
{
    port.buffer = buffer;
    port.buffer_size = sizeof buffer;
    port.send = [](const uint8_t *bytes, size_t size) {
        while (size--)
            std::printf("%02x", *bytes++);
    };
    table.ed448.verify = [](const gold448_server_call *) { return GOLD448_SERVER_INVALID; };
    if (!gold448_server_start(&port, &table))
        return 1;
    for (char byte : "\x00\x03\x0d\x01\x01\x01\x02\x1a\x05\xc0\x97\xca\x87")
        gold448_server_receive(static_cast<uint8_t>(byte));
}
"""


@pytest.mark.parametrize(
    "compiler", ["arm-none-eabi-gcc -mcpu=cortex-m0 -mthumb -O2", "clang -Os -fno-stack-protector"]
)
def test_it_needs_almost_nothing_and_takes_no_common_name(kit, tmp_path, compiler):
    sources = sorted(kit.glob("server/src/*.c"))
    flags = ["-std=c11", *WARNINGS, *OTHER_NANOPB]
    quietly(*compiler.split(), *flags, "-c", *sources, cwd=tmp_path)
    assert all(path.name.startswith("gold448") for path in kit.glob("server/**/*.[ch]"))

    def symbols(which):
        listing = quietly("nm", "-g", which, *tmp_path.glob("*.o"))
        return set(re.findall(r"^[0-9a-f ]+ \w (\S+)$", listing, re.M))

    defined = symbols("--defined-only")
    assert "gold448_server_pb_decode" in defined
    assert {name for name in defined if not name.startswith("gold448_")} == set()
    needed = {name for name in symbols("-u") - defined if not name.startswith("_")}
    assert {"memset"} <= needed <= {"memcpy", "memset", "strlen"}


def test_from_cpp_with_another_nanopb_and_without_our_library(kit, tmp_path):
    shutil.copytree(kit / "server", tmp_path / "kit/server")
    theirs = " ".join(f'"{path}"' for path in nanopb.runtime().glob("pb_*.c"))
    (tmp_path / "CMakeLists.txt").write_text(PROJECT.format(nanopb=theirs))
    (tmp_path / "app.cpp").write_text(APP)
    flags = f"-DCMAKE_CXX_FLAGS=-std=c++11 {' '.join(WARNINGS)}"
    quietly("cmake", "-B", "build", "-DCMAKE_CXX_COMPILER=clang++", flags, cwd=tmp_path)
    quietly("cmake", "--build", "build", cwd=tmp_path)
    (reply,) = frames.Reader().feed(bytes.fromhex(quietly(str(tmp_path / "build/app"))))
    info = messages.decode_reply(reply).info
    assert (info.max_chunk, info.max_signed_message, info.max_verified_message) == (64, 0, 64)
