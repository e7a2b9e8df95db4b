"""docs/protocol.md keeps up with the schema."""

import re

from buildsys import ROOT
from gold448.link import bootloader, frames, messages
from support.pages import marked_for

PAGE = (ROOT / "docs/protocol.md").read_text()


def test_every_error_is_listed_with_its_code():
    section = PAGE.partition("\n## Errors\n")[2].partition("\n## ")[0]
    listed = [
        (int(code), name) for code, name in re.findall(r"^\| (\d+) \| `(\w+)`", section, re.M)
    ]
    errors = messages.message_class("Reply").DESCRIPTOR.fields_by_name["error"].enum_type.values
    assert listed == [(each.number, each.name.removeprefix("ERROR_")) for each in errors[1:]]


def test_every_field_of_info_is_named():
    fields = messages.message_class("Info").DESCRIPTOR.fields
    assert [field.name for field in fields if f"`{field.name}`" not in PAGE] == []


def test_the_frames(request):
    lines = marked_for(request)[0].splitlines()
    shown = [bytes.fromhex(line.split(None, 1)[1]) for line in lines if line]
    hello = messages.message_class("Request")(id=1, hello={}).SerializeToString()
    damaged = messages.message_class("Reply")(error="ERROR_DAMAGED_FRAME").SerializeToString()
    assert shown == [hello, frames.encode(hello), damaged, frames.encode(damaged)]


def test_the_bootloaders_command(request):
    assert bytes.fromhex(*marked_for(request)) == bootloader.LEAVE
