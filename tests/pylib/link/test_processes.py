"""The command line as a real process, on a pty: killed, interrupted, unplugged and shut out."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed448 import Ed448PrivateKey
from cryptography.hazmat.primitives.asymmetric.x448 import X448PrivateKey

import gold448
from gold448.link import frames, messages
from support import relay
from support.relay import REPLY, REQUEST, Fault

SEED = bytes(range(57))
ORACLE = Ed448PrivateKey.from_private_bytes(SEED)
MESSAGE = bytes(range(256)) * 20
MID_STREAM = 5  # after hello, load_signer, sign and two chunks
MAIN = "import gold448.link.busy as b; b.WAIT_SECONDS = 0; import gold448_cli.__main__"
# A shell's background jobs inherit an ignored SIGINT.
HEAR_CTRL_C = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
BOARDS = [relay.SimBoard, pytest.param(relay.QemuBoard, marks=pytest.mark.slow)]


class Signing:
    """`gold448 sign` on one file, with no cross-check to hide behind."""

    def __init__(self, folder):
        self.folder, self.output = folder, folder / "message.sig"
        form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
        (folder / "key").touch(0o600)
        (folder / "key").write_bytes(ORACLE.private_bytes(*form, serialization.NoEncryption()))
        (folder / "message").write_bytes(MESSAGE)

    @contextlib.contextmanager
    def start(self, port):
        command = [sys.executable, "-c", HEAR_CTRL_C + MAIN, "sign", "-k", "key", "message"]
        command += ["--no-cross-check", "--device", str(port)]
        with subprocess.Popen(command, cwd=self.folder, stderr=subprocess.PIPE, text=True) as host:
            try:
                yield host
            finally:
                host.kill()

    def failure(self, host, status):
        text = host.communicate(timeout=60)[1]
        assert host.returncode == status, text
        assert "Traceback" not in text
        assert sorted(path.name for path in self.folder.iterdir() if path.name != "port") == [
            "key",
            "message",
        ]
        return text

    def fails(self, port):
        with self.start(port) as host:
            return self.failure(host, 3)

    def works(self, port):
        with self.start(port) as host:
            text = host.communicate(timeout=60)[1]
        assert host.returncode == 0, text
        assert self.output.read_bytes() == ORACLE.sign(MESSAGE)


@pytest.fixture
def signing(tmp_path):
    return Signing(tmp_path)


@pytest.fixture(params=BOARDS)
def socket(request, tmp_path):
    with relay.on_pty(request.param(), tmp_path / "port") as socket:
        yield socket


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def test_a_host_killed_mid_stream(signing, socket):
    # The board is left with an open operation and part of a chunk.
    stalled, exchange = threading.Event(), socket.relay.board.exchange

    def stall(data):
        if data and socket.relay.frames[REQUEST] > MID_STREAM:
            data = b"" if stalled.is_set() else data[:500]
            stalled.set()
        return exchange(data)

    socket.relay.board.exchange = stall
    with signing.start(socket.path) as host:
        assert stalled.wait(60)
        host.kill()
        signing.failure(host, -signal.SIGKILL)
    socket.relay.board.exchange = exchange
    signing.works(socket.path)


def test_ctrl_c_mid_stream_wipes_the_operation(signing, socket):
    sent, reader, exchange = [], frames.Reader(), socket.relay.board.exchange

    def record(data):
        for payload in reader.feed(data):
            sent.append(messages.message_class("Request").FromString(payload).WhichOneof("body"))
        return exchange(data)

    socket.relay.board.exchange = record
    socket.arm(Fault("lose", REPLY, MID_STREAM, lasting=True))
    with signing.start(socket.path) as host:
        wait_until(socket.relay.struck.total)
        host.send_signal(signal.SIGINT)
        wait_until(lambda: sent[-1] == "hello")
        socket.arm()
        assert "interrupted" in signing.failure(host, 130)
    assert "finish" not in sent
    signing.works(socket.path)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (Fault("unplug", REQUEST, MID_STREAM), "lost the link"),
        (Fault("reset", REQUEST, MID_STREAM), "a reset"),
    ],
    ids=["unplug", "reset"],
)
def test_a_fault_that_cannot_be_retried_is_exit_3(signing, socket, fault, words):
    socket.arm(fault)
    assert words in signing.fails(socket.path)
    socket.arm()
    signing.works(socket.path)


@pytest.mark.slow
def test_a_board_that_boots_noisily_as_the_port_opens(socket):
    socket.close()
    socket.relay.reboot(1.5, b"\xf8\0\x80" * 50)
    socket.arm()
    with gold448.connect(socket.path) as device:
        assert device.signer(SEED).sign(b"") == ORACLE.sign(b"")
    assert socket.relay.frames[REQUEST] > socket.relay.frames[REPLY]


def test_threads_share_one_device(socket):
    socket.arm(Fault("flip", REQUEST, 3), Fault("repeat frame", REPLY, 7))

    def work(number):
        seed, text = bytes([number]) * 57, MESSAGE[: 1500 + number]
        key = gold448.Ed448PrivateKey.from_private_bytes(seed, backend=device)
        signature = key.sign(text)
        assert signature == Ed448PrivateKey.from_private_bytes(seed).sign(text)
        key.public_key().verify(signature, text)
        own, peer = gold448.X448PrivateKey.generate(backend=device), X448PrivateKey.generate()
        assert own.exchange(peer.public_key()) == peer.exchange(own.public_key())

    with gold448.connect(socket.path, cross_check=False) as device, ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))


def test_a_program_may_exit_with_the_sim_open():
    program = "import gold448; d = gold448.connect('sim'); f = lambda: d"
    assert subprocess.run([sys.executable, "-c", program], timeout=60).returncode == 0


class Stranger:
    """Something other than our firmware, which answers with a function of what it hears."""

    def __init__(self, answer):
        self.exchange = answer

    def close(self):
        pass


def assert_explained(text, cause, remedy):
    assert any("error:" in line and cause in line for line in text.splitlines()), text
    assert any("hint:" in line and remedy in line for line in text.splitlines()), text


def test_a_missing_port(signing, tmp_path):
    assert_explained(signing.fails(tmp_path / "port"), "there is no port", "cable")


def test_a_busy_port_is_left_to_its_holder(signing, socket):
    with gold448.connect(socket.path) as holder:
        assert_explained(signing.fails(socket.path), "is in use", "close the other program")
        assert holder.signer(SEED).sign(b"") == ORACLE.sign(b"")


def test_a_port_without_permission():
    gold448.connect("sim").close()  # Imports everything, while that is allowed.
    master, slave = os.openpty()
    user, path = os.geteuid(), os.ttyname(slave)
    os.chmod(path, 0)
    try:
        os.seteuid(user or 65534)  # Root may open anything.
        with pytest.raises(gold448.DeviceError, match="no permission") as caught:
            gold448.connect(path)
    finally:
        os.seteuid(user)
        os.close(master)
        os.close(slave)
    assert "group" in caught.value.hints[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("answer", "cause", "remedy"),
    [
        (lambda data: b"", "does not answer", "powered"),
        (lambda data: data and b"\xf8\x80\xfe\0", "no valid reply", "115200 baud"),
        (lambda data: data, "only echoes", "TX"),
    ],
    ids=["silence", "noise", "echo"],
)
def test_a_port_with_no_device_behind_it(signing, tmp_path, answer, cause, remedy):
    with relay.on_pty(Stranger(answer), tmp_path / "port") as socket:
        assert_explained(signing.fails(socket.path), cause, remedy)
