"""The boot example, built by CMake from the export alone, in QEMU."""

import json
import subprocess

import pytest
from cryptography.hazmat.primitives.asymmetric.ed448 import Ed448PrivateKey

from gold448.firmware.profiles import COMPACT, PROFILES
from support import needs
from support.building import quietly, refusal

pytestmark = pytest.mark.slow

KEY, STRANGER = (Ed448PrivateKey.from_private_bytes(bytes([n]) * 57) for n in (1, 2))


def boot(build, application, signature):
    command = [needs.program("qemu-system-arm"), "-M", "netduinoplus2", "-display", "none"]
    command += ["-semihosting", "-kernel", "boot.elf"]
    for address, data in ("0x08020000", signature), ("0x08020200", application):
        (build / address).write_bytes(data)
        command += ["-device", f"loader,file={address},addr={address},force-raw=on"]
    done = subprocess.run(command, cwd=build, capture_output=True, text=True, timeout=60)
    return done.returncode, done.stdout + done.stderr


@pytest.mark.parametrize("profile", PROFILES.values(), ids=PROFILES)
def test_only_a_signed_image_starts(export, tmp_path, profile):
    (tmp_path / "key").write_bytes(KEY.public_key().public_bytes_raw())
    settings = [f"-DPUBLIC_KEY={tmp_path / 'key'}", "-DCMAKE_TOOLCHAIN_FILE=cortex-m4.cmake"]
    settings += [f"-D{profile.macro}=ON"] if profile.macro else []
    settings.append("-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
    quietly("cmake", "-S", export / "example", "-B", tmp_path, *settings)
    quietly("cmake", "--build", tmp_path)
    commands = json.loads((tmp_path / "compile_commands.json").read_text())
    library = [each["command"].split() for each in commands if "/src/gold448_" in each["file"]]
    macros = {word[2:] for words in library for word in words if word.startswith("-DGOLD448")}
    assert macros == {profile.macro} - {None}
    assert all(profile.optimize in words for words in library)
    size = int(quietly("arm-none-eabi-size", tmp_path / "boot.elf").splitlines()[1].split()[0])
    assert size < (12_000 if profile == COMPACT else 32_000), "signing's tables alone are larger"

    good = (tmp_path / "app.bin").read_bytes()
    signature = KEY.sign(good)
    assert boot(tmp_path, good, signature) == (0, "boot: the signature is good\napp: running\n")
    for image in [
        (good.replace(b"running", b"ruining"), signature),
        (good, STRANGER.sign(good)),
        (good, bytes(114)),
        (b"\xff" * len(good), b"\xff" * 114),
    ]:
        status, output = boot(tmp_path, *image)
        assert (status, output.startswith("boot: refused"), "app:" in output) == (1, True, False)


@pytest.mark.parametrize("tool", ["cmake", "gcc"])
def test_two_profiles_at_once_are_refused(export, tmp_path, tool):
    both = ["-DGOLD448_SMALL_CACHE=ON", "-DGOLD448_COMPACT=ON"]
    arguments = {
        "cmake": ["-S", export, "-B", tmp_path],
        "gcc": ["-fsyntax-only", *export.glob("src/*.c")],
    }
    assert "two profiles" in refusal(tool, *both, *arguments[tool])
