"""Turns proto/ into the host's descriptor and the server's C."""

import sys
from pathlib import Path

from . import nanopb
from .common import ROOT, cached, digest, run


def descriptor(root: Path = ROOT) -> Path:
    """The compiled schema. Unlike a generated _pb2.py, it loads in any protobuf runtime."""
    schema = root / "proto" / "gold448.proto"

    def make(output: Path) -> None:
        protoc = [sys.executable, "-m", "grpc_tools.protoc"]
        run([*protoc, "-I.", f"-o{output}", schema.name], cwd=schema.parent)

    return cached("gold448.desc", digest("descriptor", schema), make)


def c_sources(root: Path = ROOT, *, store: bool = True) -> Path:
    """A folder with gold448.pb.c and gold448.pb.h, with or without the key store's messages."""
    schema = descriptor(root)
    parts = [root / "proto/gold448.options", root / "device/server/spans.options"]
    if not store:
        parts.append(root / "device/firmware/nanopb/no_store.options")

    def make(folder: Path) -> None:
        folder.mkdir()
        options = folder / "gold448.options"
        options.write_bytes(b"".join(part.read_bytes() for part in parts))
        generator = [sys.executable, "-m", "nanopb.generator.nanopb_generator"]
        run([*generator, "--error-on-unmatched", "-f", options, "-D", ".", schema], cwd=folder)

    return cached("generated", digest(nanopb.VERSION, schema, *parts), make)
