"""docs/protocol.md keeps up with the schema."""

import re

from buildsys import ROOT
from gold448.link import messages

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
