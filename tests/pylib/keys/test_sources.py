import array
import gzip
import hashlib
import io
import os
import tarfile
import tempfile
import tracemalloc

import pytest
from cryptography.hazmat.primitives.asymmetric import ed448

from gold448 import Ed448PrivateKey, InputError, MessageChangedError
from gold448.keys import sources

SEED = bytes(range(57))
ORACLE = ed448.Ed448PrivateKey.from_private_bytes(SEED)


class Pipe(io.RawIOBase):
    """Cannot seek, and returns short reads."""

    def __init__(self, data):
        self.source = io.BytesIO(data)

    def read(self, size):
        return self.source.read(min(size, 700))


class Fickle(io.BytesIO):
    """Changes its first byte whenever it has been read to the end."""

    def read(self, size):
        data = super().read(size)
        if not data:
            self.getbuffer()[0] += 1
        return data


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(sources, "CHUNK_SIZE", 1024)


@pytest.mark.usefixtures("small_chunks")
@pytest.mark.parametrize("size", [0, 1024, 2500])
@pytest.mark.parametrize("wrap", [bytearray, io.BytesIO, Pipe, lambda data: array.array("I", data)])
def test_every_kind_of_data_gives_the_same_signature(backend, wrap, size):
    data = hashlib.shake_256().digest(size)
    key = Ed448PrivateKey.from_private_bytes(SEED, backend=backend)
    assert key.sign(wrap(data)) == ORACLE.sign(data)
    key.public_key().verify(ORACLE.sign(data), wrap(data))
    assert key.sign(wrap(data), prehash=True) == key.sign_digest(hashlib.shake_256(data).digest(64))


def gzipped(data):
    return gzip.compress(data, compresslevel=0)


def gzip_on_a_pipe(data):
    return gzip.GzipFile(fileobj=Pipe(gzipped(data)))


def tar_member(data, mode="r|"):
    archive, member = io.BytesIO(), tarfile.TarInfo("member")
    member.size = len(data)
    with tarfile.open(fileobj=archive, mode="w") as writer:
        writer.addfile(member, io.BytesIO(data))
    archive.seek(0)
    reader = tarfile.open(fileobj=archive, mode=mode)  # noqa: SIM115
    return reader.extractfile(reader.next())


ONE_WAY = {
    "gzip on a pipe": gzip_on_a_pipe,
    "buffered gzip on a pipe": lambda data: io.BufferedReader(gzip_on_a_pipe(data)),
    "streamed tar member": tar_member,
    "gzip in a streamed tar": lambda data: gzip.GzipFile(fileobj=tar_member(gzipped(data))),
}


@pytest.mark.parametrize("size", [10, 3 << 20])
@pytest.mark.parametrize("kind", ONE_WAY)
def test_a_wrapper_is_not_believed_that_it_can_seek(kind, size):
    data, wrap = hashlib.shake_256().digest(size), ONE_WAY[kind]
    key = Ed448PrivateKey.from_private_bytes(SEED)
    assert key.sign(wrap(data)) == ORACLE.sign(data)
    key.public_key().verify(ORACLE.sign(data), wrap(data))
    assert key.sign(wrap(data), prehash=True) == key.sign(data, prehash=True)


@pytest.mark.usefixtures("small_chunks")
def test_a_wrapper_that_can_seek_needs_no_copy(monkeypatch):
    monkeypatch.delattr(tempfile, "TemporaryFile")
    key, data = Ed448PrivateKey.from_private_bytes(SEED), bytes(3000)
    for file in tar_member(data, "r"), gzip.GzipFile(fileobj=io.BytesIO(gzipped(data))):
        assert key.sign(file) == ORACLE.sign(data)


@pytest.mark.usefixtures("small_chunks")
def test_a_false_claim_to_seek_is_named():
    class ForwardOnly(io.BytesIO):
        def seek(self, position):
            if position < self.tell():
                raise io.UnsupportedOperation("not backwards")

    with pytest.raises(InputError, match="claims that it can seek"):
        Ed448PrivateKey.from_private_bytes(SEED).sign(ForwardOnly(bytes(3000)))


@pytest.mark.usefixtures("small_chunks")
def test_a_file_counts_from_its_position():
    file = io.BytesIO(b"skip" + bytes(3000))
    file.read(4)
    assert Ed448PrivateKey.from_private_bytes(SEED).sign(file) == ORACLE.sign(bytes(3000))


@pytest.mark.usefixtures("small_chunks")
def test_a_message_that_changes_between_passes_is_not_signed(backend):
    key = Ed448PrivateKey.from_private_bytes(SEED, backend=backend)
    with pytest.raises(MessageChangedError):
        key.sign(Fickle(bytes(3000)))
    assert key.sign(b"next") == ORACLE.sign(b"next")


@pytest.mark.usefixtures("small_chunks")
@pytest.mark.parametrize("size", [10, 3000])
def test_backends_never_see_memory_that_can_change(size):
    # A read-only view is not an immutable one.
    with sources.opened(memoryview(bytearray(size)).toreadonly()) as message:
        pieces = [message] if size == 10 else list(message.chunks())
    assert {type(piece) for piece in pieces} == {bytes}


@pytest.mark.usefixtures("small_chunks")
def test_a_file_that_grows_during_its_one_pass_is_noticed(tmp_path):
    path = tmp_path / "log"
    path.write_bytes(bytes(3000))
    with path.open("rb") as file, sources.opened(file, one_pass=True) as message:
        path.write_bytes(bytes(3001))
        with pytest.raises(MessageChangedError):
            list(message.chunks())


def test_memory_stays_bounded(tmp_path):
    key = Ed448PrivateKey.from_private_bytes(SEED)
    with (tmp_path / "large").open("w+b") as file:
        file.truncate(16 << 20)
        tracemalloc.start()
        key.sign(file)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < 6 << 20


@pytest.mark.parametrize("prehash", [False, True])
def test_a_pipe_whose_seeks_do_nothing(small_chunks, prehash):
    """Windows' pipes are like that, and Wine's are not. The first chunk would go unsigned."""

    class WindowsPipe(io.FileIO):
        def seekable(self):
            return True

        def seek(self, *_):
            return 0

        tell = seek

    message, (reader, writer) = bytes(range(250)) * 12, os.pipe()
    assert len(message) > sources.CHUNK_SIZE
    with open(writer, "wb") as file:
        file.write(message)
    sign = Ed448PrivateKey.from_private_bytes(SEED).sign
    with WindowsPipe(reader) as pipe:
        assert sign(pipe, prehash=prehash) == sign(message, prehash=prehash)
