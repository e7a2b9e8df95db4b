"""Talks to the emulated firmware frame by frame."""

from unicorn import arm_const

from gold448.firmware.board import read_board
from gold448.firmware.shipped import firmware_path
from gold448.link import frames, messages
from gold448.sim.engine import power_up

_REGISTERS = [*(f"R{n}" for n in range(15)), *(f"S{n}" for n in range(32))]


class RawHost:
    """A host with no manners: it sends what it is told to, once."""

    def __init__(self, board="stm32f407", elf=None):
        self.machine = power_up(read_board(board), elf or firmware_path(board), None)
        self.id = 0

    def raw(self, data):
        wire = self.machine.wire
        wire.to_board.extend(data)
        while self.machine.busy:
            self.machine.step()
        sent, wire.to_host[:] = bytes(wire.to_host), b""
        return [messages.decode_reply(payload) for payload in frames.Reader().feed(sent)]

    def frame(self, **fields):
        self.id += 1
        return frames.encode(messages.encode_request(**{"id": self.id} | fields))

    def ask(self, **fields):
        (reply,) = self.raw(self.frame(**fields))
        assert reply.id == fields.get("id", self.id)
        return reply

    def tell(self, **fields):
        """The reply's kind, or its error."""
        return outcome(self.ask(**fields))

    def reset(self):
        self.machine.reset()
        self.raw(b"")

    def holds(self, secret):
        """Whether RAM has any eight bytes of the secret, or a register any word of it."""
        memory, words = self._contents()
        pieces = (secret[at : at + 8] for at in range(len(secret) - 7))
        return any(piece in memory for piece in pieces) or any(word in secret for word in words)

    def _contents(self):
        """RAM, and the registers' words. On a narrow processor, a word spans several."""
        cpu, ram = self.machine.cpu, self.machine.board.ram
        if self.machine.board.engine == "iss":
            file = bytes(cpu.registers)
            words = [file[at : at + 4] for at in range(len(file) - 3)]
            return bytes(cpu.memory[ram.start : ram.stop]), words
        values = [cpu.reg_read(getattr(arm_const, f"UC_ARM_REG_{name}")) for name in _REGISTERS]
        words = [value.to_bytes(4, "little") for value in values]
        return bytes(cpu.mem_read(ram.start, len(ram))), words


def outcome(reply):
    body = reply.WhichOneof("body")
    return messages.enum_name("Error", reply.error) if body == "error" else body
