"""The kernels that the host chooses from, fastest first. The build reads this list too.

The build has none of the package's dependencies, so this module and the two `__init__` above it may
load only the standard library. NamedTuple would compile postponed annotations at every start.
"""

from typing import NamedTuple


class HostKernel(NamedTuple):
    folder: str  # in device/kernels
    module: str  # the extension module in `gold448` that is built with it
    title: str  # in warnings
    setting: str | None = None  # its name in GOLD448_KERNEL, if that is not the folder's
    features: tuple[str, ...] = ()  # of x86-64: it is compiled for these, and runs only with them
    flags: tuple[str, ...] = ()  # for the compiler, beside the features

    def runs_on(self, cpu: int) -> bool:
        """Whether a processor with these FEATURES bits has all that the kernel needs."""
        return all(cpu & FEATURES[name] == FEATURES[name] for name in self.features)


# A processor is one number: ECX of CPUID leaf 1, then EBX of leaf 7, then XCR0, which says what
# registers the system saves. See Intel's Software Developer's Manual: CPUID, and volume 1, 15.2.
_LEAF_1_ECX, _LEAF_7_EBX, _XCR0 = 1, 1 << 32, 1 << 64
_SAVES_YMM = 0x06 * _XCR0  # and XMM
_SAVES_ZMM = 0xE0 * _XCR0  # the masks, the upper halves of ZMM0-15, and ZMM16-31

# By Zig's names. A kernel must list what its features imply too, since the compiler uses that.
FEATURES = {
    "sse3": _LEAF_1_ECX << 0,
    "ssse3": _LEAF_1_ECX << 9,
    "fma": _LEAF_1_ECX << 12,
    "sse4_1": _LEAF_1_ECX << 19,
    "sse4_2": _LEAF_1_ECX << 20,
    "popcnt": _LEAF_1_ECX << 23,
    "avx": _LEAF_1_ECX << 28 | _SAVES_YMM,
    "f16c": _LEAF_1_ECX << 29,
    "bmi": _LEAF_7_EBX << 3,
    "avx2": _LEAF_7_EBX << 5,
    "bmi2": _LEAF_7_EBX << 8,
    "avx512f": _LEAF_7_EBX << 16 | _SAVES_ZMM,
    "avx512dq": _LEAF_7_EBX << 17,
    "adx": _LEAF_7_EBX << 19,
    "avx512ifma": _LEAF_7_EBX << 21,
    "avx512bw": _LEAF_7_EBX << 30,
    "avx512vl": _LEAF_7_EBX << 31,
}
_AVX2 = ("sse3", "ssse3", "sse4_1", "sse4_2", "popcnt", "avx", "avx2")
_AVX512 = (*_AVX2, "fma", "f16c", "avx512f", "avx512dq", "avx512bw", "avx512vl")
# Single elements are a tenth slower if the compiler moves their sums into wide vectors.
_KEEP_SCALARS = "-fno-slp-vectorize"

# It needs no feature, so it is loaded first, and reads the processor's for the others.
BASELINE = HostKernel("portable64", "_native", "portable", setting="portable")
HOST_KERNELS = (
    HostKernel(
        "ifma",
        "_native_ifma",
        "IFMA",
        features=(*_AVX512, "avx512ifma", "bmi", "bmi2", "adx"),
        flags=("-mprefer-vector-width=512", _KEEP_SCALARS),
    ),
    HostKernel(
        "avx2",
        "_native_avx2",
        "AVX2",
        features=(*_AVX2, "bmi", "bmi2"),
        flags=(_KEEP_SCALARS,),
    ),
    BASELINE,
)
