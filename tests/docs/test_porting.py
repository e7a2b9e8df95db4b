"""The C of docs/porting.md compiles against the server's header."""

import re

from buildsys import ROOT
from support.building import quietly

THEIRS = """
#include "gold448_server.h"
void my_x448_base(uint8_t *, const uint8_t *);
bool my_x448(uint8_t *, const uint8_t *, const uint8_t *);
bool my_verify(const uint8_t *, const uint8_t *, const uint8_t *, size_t);
bool my_uart_read(uint8_t *, unsigned);
uint32_t my_milliseconds(void);
void my_uart_write(const uint8_t *, size_t);
"""


def test_the_example_port_compiles(tmp_path):
    blocks = re.findall(r"^```c\n(.*?)^```", (ROOT / "docs/porting.md").read_text(), re.M | re.S)
    assert len(blocks) == 2
    (tmp_path / "port.c").write_text(THEIRS + "".join(blocks))
    flags = ["-std=c11", "-Wall", "-Wextra", "-Werror", f"-I{ROOT}/device/server"]
    quietly("gcc", *flags, f"-I{ROOT}/device/ports/posix", "-fsyntax-only", tmp_path / "port.c")
