"""Straight-line Thumb-2 code over named values.

Every value carries an upper bound, and every result must be used unless its bound is zero. So
forgetting a carry, or dropping one that can be set, stops generation.
"""

from __future__ import annotations

from dataclasses import dataclass, field

WORD = 2**32 - 1


class GenerationError(Exception):
    """The code asked for would be wrong, or does not fit the registers."""


@dataclass(eq=False)
class Value:
    """The contents of a register, or of the carry flag. It is assigned once."""

    name: str
    bound: int = WORD
    register: str | None = None  # set where the calling convention decides


SP = Value("sp", register="sp")


@dataclass(eq=False)
class Op:
    """One instruction. In `text`, {0}, {1}... stand for the outputs and then the inputs."""

    text: str
    outputs: tuple[Value, ...]
    inputs: tuple[Value, ...]
    note: str = ""
    tied: bool = False  # output i overwrites input i
    address: tuple[Value, int] | None = None

    @property
    def is_load(self) -> bool:
        return self.text.startswith("ldr")

    @property
    def is_store(self) -> bool:
        return self.text.startswith("str")


@dataclass
class Block:
    """A list of instructions under construction."""

    ops: list[Op] = field(default_factory=list)
    arguments: list[Value] = field(default_factory=list)
    unused: dict[Value, None] = field(default_factory=dict)
    flag: Value | None = None  # what the carry flag holds now

    def argument(self, register: str, name: str) -> Value:
        self.arguments.append(Value(name, register=register))
        return self.arguments[-1]

    def emit(self, op: Op) -> None:
        for value in op.inputs:
            self.unused.pop(value, None)
        self.unused.update(dict.fromkeys(op.outputs))
        self.ops.append(op)

    def compute(self, text: str, name: str, *inputs: Value, bound: int = WORD) -> Value:
        """Emit an instruction with one result that leaves the carry flag alone."""
        if bound > WORD:
            raise GenerationError(f"{name} can overflow its register")
        result = Value(name, bound)
        self.emit(Op(text, (result,), inputs, name))
        return result

    def check_nothing_lost(self) -> None:
        lost = [value.name for value in self.unused if value.bound > 0]
        if lost:
            raise GenerationError(f"never used, and not provably zero: {', '.join(lost)}")

    def load(self, base: Value, offset: int, name: str, bound: int = WORD) -> Value:
        value = Value(name, bound)
        self.emit(Op(f"ldr {{0}}, [{{1}}, #{offset}]", (value,), (base,), name))
        self.ops[-1].address = base, offset
        return value

    def store(self, value: Value, base: Value, offset: int, note: str = "") -> None:
        self.emit(Op(f"str {{0}}, [{{1}}, #{offset}]", (), (value, base), note or value.name))
        self.ops[-1].address = base, offset

    def constant(self, number: int) -> Value:
        if number < 256:
            text = f"movs {{0}}, #{number}"  # keeps the carry flag
        elif number < 65536:
            text = f"movw {{0}}, #{number}"
        else:
            text = f"mvn {{0}}, #{WORD - number}"
        return self.compute(text, f"{number:#x}", bound=number)

    def _wide(self, text: str, name: str, bound: int, *inputs: Value) -> tuple[Value, Value]:
        low, high = Value(name, min(bound, WORD)), Value(f"carry of {name}", bound >> 32)
        self.emit(Op(text, (low, high), inputs, name, tied=len(inputs) == 4))
        return low, high

    def umull(self, a: Value, b: Value, name: str) -> tuple[Value, Value]:
        """The low and high words of a b."""
        return self._wide("umull {0}, {1}, {2}, {3}", name, a.bound * b.bound, a, b)

    def umaal(self, x: Value, y: Value, a: Value, b: Value, name: str) -> tuple[Value, Value]:
        """The low and high words of x + y + a b, which always fits. Consumes x and y."""
        bound = x.bound + y.bound + a.bound * b.bound
        return self._wide("umaal {0}, {1}, {4}, {5}", name, bound, x, y, a, b)

    def add(self, a: Value, b: Value, name: str) -> Value:
        """a + b, which must fit one word."""
        return self.compute("add.w {0}, {1}, {2}", name, a, b, bound=a.bound + b.bound)

    def _read_flag(self, flag: Value) -> None:
        if flag is not self.flag:
            raise GenerationError(f"{flag.name} is no longer in the carry flag")
        self.unused.pop(flag, None)

    def _set_flag(self, name: str, bound: int) -> Value:
        self.flag = Value(name, bound)
        self.unused[self.flag] = None
        return self.flag

    def add_carry(self, a: Value, flag: Value, name: str) -> Value:
        """a + flag, which must fit one word. The flag stays."""
        self._read_flag(flag)
        return self.compute("adc {0}, {1}, #0", name, a, bound=a.bound + flag.bound)

    def adcs(self, a: Value, b: Value, flag: Value | None, name: str) -> tuple[Value, Value]:
        """a + b + flag, and the new carry flag."""
        bound = a.bound + b.bound
        if flag is not None:
            self._read_flag(flag)
            bound += flag.bound
        text = ("adds.w" if flag is None else "adcs.w") + " {0}, {1}, {2}"
        result = self.compute(text, name, a, b, bound=min(bound, WORD))
        return result, self._set_flag(f"carry of {name}", bound >> 32)

    def sbcs(self, a: Value, b: Value, flag: Value | None, name: str) -> tuple[Value, Value]:
        """a - b - borrow, and the new borrow."""
        if flag is not None:
            self._read_flag(flag)
        text = ("subs.w" if flag is None else "sbcs.w") + " {0}, {1}, {2}"
        return self.compute(text, name, a, b), self._set_flag(f"borrow of {name}", 1)

    def set_choice(self, mask: Value) -> None:
        """Make `choose` take its first value if the mask is all ones, and its second if zero."""
        self.compute("uadd8 {0}, {1}, {1}", "GE flags = mask", mask, bound=0)

    def choose(self, a: Value, b: Value, name: str) -> Value:
        return self.compute("sel {0}, {1}, {2}", name, a, b, bound=max(a.bound, b.bound))
