"""All that differs between Windows and POSIX systems. Each half defines the same names."""

from __future__ import annotations

import errno
import os
import re
import signal
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import IO, Any, BinaryIO

from gold448.errors import InputError

if sys.platform != "win32":
    import fcntl
    import termios

    STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
    TERMINAL = "/dev/tty"
    EXAMPLE_PORT = "/dev/ttyACM0"
    PORT_READERS = "screen, minicom, cat or ModemManager"
    PORT_ERRORS = (OSError, termios.error)  # pyserial lets both through.
    CACHES = ".cache"  # in the home folder

    def create(path: str, *, private: bool) -> BinaryIO:
        """Open a new file, unbuffered. If it is `private`, only its owner has ever had access."""
        flags = os.O_RDWR | os.O_CREAT | os.O_EXCL
        return open(os.open(path, flags, 0o600 if private else 0o666), "r+b", buffering=0)

    def open_alone(path: str, *, new: bool = False) -> BinaryIO:
        """Open a file, or a `new` private one, unbuffered. A second call gets BlockingIOError."""
        file = create(path, private=True) if new else open(path, "r+b", buffering=0)  # noqa: SIM115
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            file.close()
            raise
        return file

    def is_private(descriptor: int) -> bool:
        return not os.fstat(descriptor).st_mode & 0o077

    def make_private(descriptor: int) -> None:
        os.fchmod(descriptor, 0o600)

    def rename_to_free_name(old: str, new: str) -> None:
        os.link(old, new)
        os.unlink(old)

    def check_replaceable(path: str) -> None:
        """Raise OSError if it is the file itself that would stop a rename onto it."""

    @contextmanager
    def _lock(path: str, wait: bool) -> Iterator[None]:
        while True:
            with open(os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o666), "wb") as file:
                try:
                    fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
                except BlockingIOError:
                    raise
                except OSError:  # Not every file system has locks.
                    pass
                if _is_named(file, path):  # Otherwise the last holder removed this one.
                    try:
                        yield
                    finally:
                        with suppress(OSError):
                            if _is_named(file, path):  # A fork may have removed it.
                                os.unlink(path)
                    return

    def _is_named(file: BinaryIO, path: str) -> bool:
        try:
            return os.path.samestat(os.fstat(file.fileno()), os.lstat(path))
        except FileNotFoundError:
            return False

    def before_fork(callback: Callable[[], None]) -> None:
        os.register_at_fork(before=callback)

    def exclude_forks(file: IO[bytes], exclude: bool) -> None:
        """Take or release a lock that belongs to this process, and so is not inherited."""
        fcntl.lockf(file, fcntl.LOCK_EX if exclude else fcntl.LOCK_UN)

    def is_terminal(stream: IO[Any] | None) -> bool:
        return stream is not None and stream.isatty()

    def open_device(path: str) -> BinaryIO:
        """Open a character device only to look at it."""
        return open(os.open(path, os.O_WRONLY | os.O_NOCTTY | os.O_NONBLOCK), "wb")

    @contextmanager
    def pty() -> Iterator[tuple[BinaryIO, str]]:
        """A raw pty: our end, which does not block, and the name of the other."""
        import tty

        ours, theirs = os.openpty()
        # Holding the other end open too keeps the pty, and its raw mode, between clients.
        with open(ours, "r+b", buffering=0) as file, open(theirs, "rb", buffering=0):
            tty.setraw(theirs)
            os.set_blocking(ours, False)
            yield file, os.ttyname(theirs)

    def port_errno(error: Exception) -> int | None:
        """Why pyserial could not open a port."""
        return getattr(error, "errno", None)

    def is_closed_pipe(error: OSError) -> bool:
        """Whether a write failed because its reader has gone."""
        return error.errno == errno.EPIPE

    def expand_wildcards(paths: Iterable[str]) -> list[str]:
        """Do to file names what the shell has not done."""
        return list(paths)

    def command_line(words: Iterable[str]) -> str:
        """A command as the user's shell takes it."""
        import shlex

        return shlex.join(words)

else:
    import msvcrt
    import time

    import ntsecuritycon
    import pywintypes
    import win32api
    import win32console
    import win32file
    import win32security
    import winerror

    STOP_SIGNALS = (signal.SIGINT, signal.SIGBREAK)
    TERMINAL = "CONIN$"
    EXAMPLE_PORT = "COM3"
    PORT_READERS = "PuTTY, Tera Term or an IDE's serial monitor"
    PORT_ERRORS = (OSError,)
    CACHES = "AppData/Local"

    _READ_WRITE = win32file.GENERIC_READ | win32file.GENERIC_WRITE
    _DACL = win32security.DACL_SECURITY_INFORMATION

    def create(path: str, *, private: bool) -> BinaryIO:
        attributes = win32security.SECURITY_ATTRIBUTES()
        attributes.bInheritHandle = False
        if private:
            attributes.SECURITY_DESCRIPTOR = _owner_only()
        # Sharing deletion lets it be renamed while it is open.
        sharing = win32file.FILE_SHARE_READ | win32file.FILE_SHARE_DELETE
        return _open(path, _READ_WRITE, sharing, win32file.CREATE_NEW, attributes=attributes)

    def open_alone(path: str, *, new: bool = False) -> BinaryIO:
        if new:
            return create(path, private=True)
        return _open(path, _READ_WRITE, win32file.FILE_SHARE_READ, win32file.OPEN_EXISTING)

    def is_private(descriptor: int) -> bool:
        """As root does, the system and the administrators can read any file in any case."""
        entries = None
        with _if_it_has_access_lists():
            handle = msvcrt.get_osfhandle(descriptor)
            security = win32security.GetSecurityInfo(handle, win32security.SE_FILE_OBJECT, _DACL)
            entries = security.GetSecurityDescriptorDacl()
        if entries is None:  # also on FAT
            return False
        aces = map(entries.GetAce, range(entries.GetAceCount()))
        allowed = (ace[-1] for ace in aces if ace[0][0] != ntsecuritycon.ACCESS_DENIED_ACE_TYPE)
        trusted = {_user(), "S-1-5-18", "S-1-5-32-544", "S-1-3-4"}  # The last is "the owner".
        return trusted.issuperset(map(win32security.ConvertSidToStringSid, allowed))

    def make_private(descriptor: int) -> None:
        with _if_it_has_access_lists():  # By name: the descriptor may lack the right to do this.
            path = win32file.GetFinalPathNameByHandle(msvcrt.get_osfhandle(descriptor), 0)
            win32security.SetFileSecurity(path, _DACL, _owner_only())

    def rename_to_free_name(old: str, new: str) -> None:
        os.rename(old, new)

    def check_replaceable(path: str) -> None:
        access = win32file.GENERIC_WRITE | ntsecuritycon.DELETE
        _open(path, access, 0, win32file.OPEN_EXISTING).close()

    @contextmanager
    def _lock(path: str, wait: bool) -> Iterator[None]:
        denied_until = time.monotonic() + 1
        while True:
            try:
                flags = win32file.FILE_FLAG_DELETE_ON_CLOSE
                file = _open(path, _READ_WRITE, 0, win32file.OPEN_ALWAYS, flags)
                break
            except BlockingIOError:
                if not wait:
                    raise
                denied_until = time.monotonic() + 1
            except PermissionError:  # Also for a moment while the last holder's is deleted.
                if time.monotonic() > denied_until:
                    raise
            time.sleep(0.02)
        with file:
            yield

    def before_fork(callback: Callable[[], None]) -> None:
        pass

    def exclude_forks(file: IO[bytes], exclude: bool) -> None:
        pass

    def is_terminal(stream: IO[Any] | None) -> bool:
        """isatty alone is true of NUL and of COM ports too."""
        if stream is None or not stream.isatty():
            return False
        try:
            handle = msvcrt.get_osfhandle(stream.fileno())
            console: Any = win32console.PyConsoleScreenBufferType(handle)
            console.GetConsoleMode()
        except pywintypes.error as error:  # A console that is open only for writing denies this.
            return error.winerror == winerror.ERROR_ACCESS_DENIED
        return True

    def open_device(path: str) -> BinaryIO:
        return open(path, "wb")

    @contextmanager
    def pty() -> Iterator[tuple[BinaryIO, str]]:
        raise InputError("Windows has no pty to serve on", "add --port 0, for a loopback port")
        yield

    def port_errno(error: Exception) -> int | None:
        # pyserial keeps the system's error only as text. Access is denied to a port in use.
        found = re.search(r"None, (\d+)\)$", str(error))
        return {
            winerror.ERROR_FILE_NOT_FOUND: errno.ENOENT,
            winerror.ERROR_PATH_NOT_FOUND: errno.ENOENT,
            winerror.ERROR_ACCESS_DENIED: errno.EBUSY,
            winerror.ERROR_SHARING_VIOLATION: errno.EBUSY,
        }.get(int(found[1]) if found else 0)

    def is_closed_pipe(error: OSError) -> bool:
        return error.errno in (errno.EPIPE, errno.EINVAL)

    def expand_wildcards(paths: Iterable[str]) -> list[str]:
        import glob

        def matches(path: str) -> list[str]:  # No name has * or ? in it, but one may have [.
            return sorted(glob.glob(path.replace("[", "[[]"))) if re.search("[*?]", path) else []

        return [each for path in paths for each in matches(path) or [path]]

    def command_line(words: Iterable[str]) -> str:
        # Of all quotes, cmd and PowerShell share only these.
        return " ".join(w if re.fullmatch(r"[\w./\\:=+-]+", w) else f'"{w}"' for w in words)

    def _open(
        path: str, access: int, sharing: int, how: int, flags: int = 0, attributes: Any = None
    ) -> BinaryIO:
        with _os_errors(path):
            flags |= win32file.FILE_ATTRIBUTE_NORMAL
            handle = win32file.CreateFile(path, access, sharing, attributes, how, flags, None)
        descriptor = msvcrt.open_osfhandle(int(handle.Detach()), os.O_NOINHERIT)
        return open(descriptor, "r+b", buffering=0)

    @contextmanager
    def _os_errors(path: str | None = None) -> Iterator[None]:
        try:
            yield
        except pywintypes.error as error:
            if error.winerror == winerror.ERROR_SHARING_VIOLATION:
                raise BlockingIOError(errno.EAGAIN, "another program has it open", path) from None
            raise OSError(0, error.strerror.rstrip("."), path, error.winerror) from None

    @contextmanager
    def _if_it_has_access_lists() -> Iterator[None]:
        """Some shares have none, such as that of WSL's files, and refuse every call about them."""
        try:
            with _os_errors():
                yield
        except OSError as error:
            if error.winerror not in (
                winerror.ERROR_INVALID_FUNCTION,
                winerror.ERROR_NOT_SUPPORTED,
            ):
                raise

    def _user() -> str:
        process = win32api.GetCurrentProcess()
        token = win32security.OpenProcessToken(process, win32security.TOKEN_QUERY)
        user, _ = win32security.GetTokenInformation(token, win32security.TokenUser)
        return win32security.ConvertSidToStringSid(user)

    def _owner_only() -> Any:
        # In SDDL: a DACL that inherits nothing, and allows the user full access.
        return win32security.ConvertStringSecurityDescriptorToSecurityDescriptor(
            f"D:P(A;;FA;;;{_user()})", win32security.SDDL_REVISION_1
        )


def locked(path: str, *, wait: bool = True) -> AbstractContextManager[None]:
    """Keep out other callers for `path`, which need not exist. The lock is a file beside it.

    Raises:
        BlockingIOError: It is taken, and `wait` is false.
    """
    folder, name = os.path.split(os.path.normcase(path))
    return _lock(os.path.join(folder, f".gold448-{zlib.crc32(os.fsencode(name)):08x}.lock"), wait)


def spare_name(folder: str | os.PathLike[str]) -> str:
    """A hidden name in `folder`, for something that is not ready to take its own."""
    return os.path.join(folder, f".gold448-{os.urandom(8).hex()}")


def write_all(file: BinaryIO, data: bytes) -> None:
    """Write to an unbuffered file, which may take only a part at a time."""
    while data:
        data = data[file.write(data) :]


def sync_folder(path: str) -> None:
    """Make the new name `path` outlast a power cut, where the system has a way."""
    with suppress(OSError):
        descriptor = os.open(os.path.dirname(path) or ".", os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
