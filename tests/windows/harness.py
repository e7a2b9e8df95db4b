"""`make test-windows`: installs the Windows wheel under Wine, and runs the tests marked `windows`.

    python -m windows.harness setup              all that needs no wheel
    python -m windows.harness test [ARGUMENT...]  which go to pytest

The tests see the installed wheel and tests/, but not cli/ or pylib/. They get these variables:

    GOLD448_TEST_COM_PORT   a COM port with a sim behind it, which runs on Linux
    GOLD448_TEST_KERNEL     the kernel that Linux chooses on this processor
    GOLD448_TEST_RECORDER   recorder.c, as a DLL
    GOLD448_TEST_SHALLOW    the module gold448._shallow, whose wipe has a planted bug
"""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import buildsys
from buildsys import ROOT, toolchain, version, windows
from support.patching import patched_tree
from windows import wine

_HERE, _PROGRAMS = Path(__file__).parent, Path(sys.executable).parent
_PYTHON = wine.FOLDER / "python"
_PYTEST_OPTIONS = (
    *("-m", "windows"),
    *("-o", "pythonpath=tests"),
    *("-o", "cache_dir=.cache/windows/pytest"),
    # Unicorn commits memory from an exception handler, which this plugin would print as a crash.
    *("-p", "no:faulthandler"),
)


def _dll(name, **imports):
    objects = toolchain.host(buildsys.Variant()).compile([_HERE / f"{name}.c"], [])
    return windows.link(f"{name}.dll", objects, imports)


def _shallow_module():
    with tempfile.TemporaryDirectory() as folder:
        wipe = r"gold448_wipe\(stack, size\);.*?#endif"
        shallow = "gold448_wipe(stack + size / 4 - 16, 64);"
        root = patched_tree(Path(folder), "core/common/wipe.c", wipe, shallow)
        return buildsys.extension(buildsys.Variant(root=root), "_shallow")


def _install_dependencies():
    """From Linux's side, so that nothing under Wine needs the network."""
    target = ["--target", _PYTHON / "Lib/site-packages", "--python", sys.executable]
    system = ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", "3.11"]
    wanted = ["--requirements", ROOT / "pyproject.toml", "pip", "pytest"]
    command = [_PROGRAMS / "uv", "pip", "install", "--quiet", *target, *system, *wanted]
    subprocess.run(command, check=True)
    shutil.copy(_dll("bcryptprimitives", advapi32=["SystemFunction036"]), _PYTHON)


def _python(*arguments, **settings):
    scripts = f"{wine.windows_path(_PYTHON)};{wine.windows_path(_PYTHON / 'Scripts')}"
    wine.run(str(_PYTHON / "python.exe"), "-P", "-m", *arguments, WINEPATH=scripts, **settings)


def _install_wheel():
    wheel = f"dist/gold448-{version.of_project()}-cp311-abi3-{windows.TARGET[1]}.whl"
    _python("pip", "install", "--quiet", "--no-index", "--no-deps", "--force-reinstall", wheel)
    _python("pip", "check")


@contextlib.contextmanager
def _served_sim():
    command = [_PROGRAMS / "gold448", "firmware", "serve", "--device", "sim"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip() or sys.exit("the sim did not start")
        finally:
            server.terminate()


def _marked_files():
    """pytest would import every file to find the marks, and most need Linux."""
    files = sorted(ROOT.glob("tests/**/test_*.py"))
    marked = (path for path in files if b"mark.windows" in path.read_bytes())
    return [str(path.relative_to(ROOT)) for path in marked]


def test(arguments):
    from gold448.backends import kernel  # `setup` may come before Linux's modules are built.

    _install_wheel()
    recorder = _dll("recorder", ntdll=["__chkstk"], ucrtbase=["memcpy"])
    with _served_sim() as terminal, wine.com_port(terminal) as port:
        _python(
            "pytest",
            *_PYTEST_OPTIONS,
            *_marked_files(),
            *arguments,
            GOLD448_NO_SKIPS=os.environ.get("GOLD448_NO_SKIPS", ""),
            GOLD448_TEST_COM_PORT=port,
            GOLD448_TEST_KERNEL=kernel.NAME,
            GOLD448_TEST_RECORDER=wine.windows_path(recorder),
            GOLD448_TEST_SHALLOW=wine.windows_path(_shallow_module()),
        )


def main(action, *arguments):
    os.environ["GOLD448_WINDOWS_PYTHON"] = str(_PYTHON)
    with wine.running():
        if action == "setup":
            _install_dependencies()
        else:
            test(arguments)


if __name__ == "__main__":
    main(*sys.argv[1:])
