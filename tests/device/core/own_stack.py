"""A host library whose calls run on a stack that can be read afterwards, like ArmLibrary's."""

import ctypes

from support import c_helpers

_STACK_SIZE, _ARENA_SIZE = 0x2_0000, 0x2000


class OnOwnStack:
    """`address_of` finds a symbol. Arguments lie at the same addresses in every call."""

    def __init__(self, address_of):
        self._address_of, self._words = address_of, (ctypes.c_size_t * 8)()
        self._stack, self._arena = map(ctypes.create_string_buffer, (_STACK_SIZE, _ARENA_SIZE))

    def call(self, symbol, *args):
        extents, free = [], 0
        for number, arg in enumerate(args):
            if isinstance(arg, int):
                self._words[number] = arg
                continue
            self._words[number] = ctypes.addressof(self._arena) + free
            extents.append(slice(free, free + len(arg)))
            self._arena[extents[-1]] = arg
            free += len(arg) + 8 & -8
        self._words[len(args) :] = [0] * (len(self._words) - len(args))
        ctypes.memset(self._stack, 0xA5, _STACK_SIZE)
        function, size = ctypes.c_void_p(self._address_of(symbol)), ctypes.c_size_t(_STACK_SIZE)
        result = c_helpers.beside(__file__).call_on_stack(function, self._words, self._stack, size)
        return result, [self._arena[extent] for extent in extents]

    def leftovers(self):
        assert self._stack.raw.strip(b"\xa5"), "the call ran on another stack"
        return self._stack.raw

    def vector_state(self):
        """The XSAVE area after the last call. Zeros, on other processors than x86-64."""
        return (ctypes.c_char * 4096).in_dll(c_helpers.beside(__file__), "vector_state").raw
