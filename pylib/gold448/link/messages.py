"""The message classes of proto/gold448.proto.

They come from its descriptor at run time, since generated Python would refuse any protobuf
runtime older than the build's. Never print a message: it may hold a secret.
"""

from __future__ import annotations

import functools
from importlib import resources
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.message import DecodeError

PROTOCOL_VERSION = 1


@functools.cache
def _pool() -> Any:
    pool: Any = descriptor_pool.DescriptorPool()
    descriptor = resources.files("gold448").joinpath("_built/gold448.desc").read_bytes()
    for file in descriptor_pb2.FileDescriptorSet.FromString(descriptor).file:
        pool.Add(file)
    return pool


@functools.cache
def message_class(name: str) -> Any:
    """Return the class of a message, such as "Request"."""
    return message_factory.GetMessageClass(_pool().FindMessageTypeByName(f"gold448.{name}"))


def encode_request(**fields: Any) -> bytes:
    """Serialise a Request. Nested messages are given as dicts."""
    return bytes(message_class("Request")(**fields).SerializeToString())


def decode_reply(payload: bytes) -> Any | None:
    """Parse a Reply, or return None if `payload` is not one."""
    return decode("Reply", payload)


def decode(name: str, payload: bytes) -> Any | None:
    """Parse a message of this class, or return None if `payload` is not one."""
    try:
        return message_class(name).FromString(payload)
    except (DecodeError, UnicodeDecodeError):
        return None


def reports_damage(reply: Any) -> bool:
    """Whether a Reply asks for the request again."""
    return enum_name("Error", reply.error) == "DAMAGED_FRAME"


def answers(reply: Any, request_id: int) -> bool:
    """Whether a Reply is to this request. An error without an id is to whichever is current."""
    return bool(reply.id == request_id or (reply.id == 0 and reply.HasField("error")))


def enum_name(enum: str, number: int) -> str:
    """Name a value without its prefix: ("Error", 5) is "STATE". An unknown one is "UNKNOWN_n"."""
    value = _pool().FindEnumTypeByName(f"gold448.{enum}").values_by_number.get(number)
    return str(value.name).removeprefix(f"{enum.upper()}_") if value else f"UNKNOWN_{number}"
