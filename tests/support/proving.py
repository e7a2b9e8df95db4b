"""Assembles and links changed code for the tests of the prover."""

from buildsys.toolchain import SHIPPED
from gen import outputs
from gen.assembly import Assembly
from gen.m4 import image
from gen.m4.thumb import PREAMBLE


def assemble(lines, folder):
    """The bytes of each line, which must not depend on its address."""
    lines = sorted(set(lines))
    source = folder / "lines.S"
    body = (f"line{i}:\n{line}\n.size line{i}, . - line{i}\n" for i, line in enumerate(lines))
    source.write_text(f".syntax unified\n.thumb\n{''.join(body)}")
    program = image.link(SHIPPED, [source])
    spans = (program.symbols[f"line{i}"] for i in range(len(lines)))
    return {line: program.read(at.start, len(at)) for line, at in zip(lines, spans, strict=True)}


def link(profile, functions, folder):
    """These functions in place of the committed assembly, with the committed tables."""
    source = folder / "changed.S"
    text = str(Assembly("GOLD448_KERNEL_M4", PREAMBLE, common=functions))
    source.write_text(text.replace('"../..', f'"{outputs.ROOT}'))
    tables = [outputs.ROOT / name for name in outputs.OUTPUTS if name.endswith(".c")]
    return image.link(SHIPPED.with_profile(profile), [source, *tables])
