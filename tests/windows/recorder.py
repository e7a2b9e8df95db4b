"""A Windows module whose calls leave a stack and registers to read, like OnOwnStack's."""

import ctypes
import os
import random
import struct

_STACK_SIZE, _ARENA_SIZE, _STATE_SIZE, _PRESERVED_SIZE = 0x2_0000, 0x2000, 4096, 64
_MXCSR, _XMM6_TO_15, _IN_USE = 24, slice(256, 416), 512  # in an XSAVE area
_SSE = 2


def _callers_state():
    """Zeros, but for the registers that a callee must give back."""
    vectors, fresh = bytearray(_STATE_SIZE), random.Random(0).randbytes
    struct.pack_into("<I", vectors, _MXCSR, 0x1F80)
    vectors[_XMM6_TO_15], vectors[_IN_USE] = fresh(160), _SSE
    return bytes(vectors), fresh(_PRESERVED_SIZE)


class Recorder:
    """Arguments lie at the same addresses in every call, and each call must keep to the ABI."""

    def __init__(self, module, skew=0):
        self._module, self._skew = module, skew
        self._dll = ctypes.CDLL(os.environ["GOLD448_TEST_RECORDER"])
        self._arena = ctypes.create_string_buffer(_ARENA_SIZE)
        self._stack = (ctypes.c_char * _STACK_SIZE).in_dll(self._dll, "stack")
        self._vectors = (ctypes.c_char * _STATE_SIZE).in_dll(self._dll, "vector_state")
        self._preserved = (ctypes.c_char * _PRESERVED_SIZE).in_dll(self._dll, "preserved")

    def call(self, symbol, *args):
        words, extents, free = (ctypes.c_uint64 * 8)(), [], 0
        for number, arg in enumerate(args):
            if isinstance(arg, int):
                words[number] = arg
                continue
            words[number] = ctypes.addressof(self._arena) + free
            extents.append(slice(free, free + len(arg)))
            self._arena[extents[-1]] = arg
            free += len(arg) + 8 & -8
        ffi, lib = self._module.ffi, self._module.lib
        function = ctypes.c_uint64(int(ffi.cast("uintptr_t", ffi.addressof(lib, symbol))))
        vectors, preserved = self._vectors.raw, self._preserved.raw = _callers_state()
        self._stack.raw = b"\xa5" * _STACK_SIZE
        result = self._dll.record(function, words, self._skew)
        assert self._preserved.raw == preserved, symbol
        assert self._vectors[_XMM6_TO_15] == vectors[_XMM6_TO_15], symbol
        return result, [self._arena[extent] for extent in extents]

    def leftovers(self):
        return self._stack.raw

    def vector_state(self):
        return self._vectors.raw
