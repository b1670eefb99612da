"""The operations whose best code depends on the processor. Units only call them, and the linker defines them."""

from functools import cache

from evenhand.sim.authoring import primitives

#: AMD's processors before Zen 3 have `pdep`, but run it as a long loop in microcode.
_DEPOSIT_SLOWLY = ("bdver4", "znver1", "znver2")

NTH_BIT, SUM_OF_BYTES = "nth_bit", "sum_of_bytes"
#: The first is one instruction. The second looks up a set of one byte, such as a hand's slots. A larger set takes it a
#: loop of random length, which a processor cannot predict.
_NTH_BIT_BY_DEPOSIT = """
  %rank = shl i64 1, %n
  %rest = call i64 @llvm.x86.bmi.pdep.64(i64 %rank, i64 %bits)"""
_NTH_BIT_BY_TABLE = """
  %is_small = icmp ult i64 %bits, 256
  br i1 %is_small, label %look_up, label %skip
look_up:
  %column = and i64 %n, 7
  %entry = getelementptr [8 x i8], ptr @places_of_bits, i64 %bits, i64 %column
  %listed = load i8, ptr %entry
  %widened = zext i8 %listed to i64
  ret i64 %widened
skip:
  %rest = phi i64 [%bits, %start], [%fewer, %skip]
  %left = phi i64 [%n, %start], [%next, %skip]
  %below = sub i64 %rest, 1
  %fewer = and i64 %rest, %below
  %next = sub i64 %left, 1
  %is_found = icmp sle i64 %left, 0
  br i1 %is_found, label %found, label %skip
found:"""
#: The row's two halves are added first. No byte is negative, so none overflows.
_LOWER, _UPPER = (", ".join(f"i32 {lane}" for lane in range(first, first + 16)) for first in (0, 16))
_HALVES = f"""
  %lower = shufflevector <32 x i8> %row, <32 x i8> poison, <16 x i32> <{_LOWER}>
  %upper = shufflevector <32 x i8> %row, <32 x i8> poison, <16 x i32> <{_UPPER}>
  %pairs = add <16 x i8> %lower, %upper"""
_SUM_BY_DISTANCES = """
  %sums = call <2 x i64> @llvm.x86.sse2.psad.bw(<16 x i8> %pairs, <16 x i8> zeroinitializer)
  %sum = call i64 @llvm.vector.reduce.add.v2i64(<2 x i64> %sums)"""
_SUM_BY_WIDENING = """
  %wide = zext <16 x i8> %pairs to <16 x i16>
  %narrow = call i16 @llvm.vector.reduce.add.v16i16(<16 x i16> %wide)
  %sum = zext i16 %narrow to i64"""


def source(name: str, features: str) -> str:
    """LLVM's source for them all, on the processor with this name and these features."""
    has = features.split(",")
    return "\n".join([_nth_bit("+bmi2" in has and name not in _DEPOSIT_SLOWLY), _sum_of_bytes("+sse2" in has)])


def _sum_of_bytes(has_distances: bool) -> str:
    adding = _SUM_BY_DISTANCES if has_distances else _SUM_BY_WIDENING
    return f"define i64 @{SUM_OF_BYTES}(<32 x i8> %row) alwaysinline {{{_HALVES}{adding}\n  ret i64 %sum\n}}"


def _nth_bit(deposits_quickly: bool) -> str:
    search = _NTH_BIT_BY_DEPOSIT if deposits_quickly else _NTH_BIT_BY_TABLE
    ending = "%place = call i64 @llvm.cttz.i64(i64 %rest, i1 false)\n  ret i64 %place"
    definition = f"define i64 @{NTH_BIT}(i64 %bits, i64 %n) alwaysinline {{\nstart:{search}\n  {ending}\n}}"
    return definition if deposits_quickly else f"{_places_of_bits()}\n{definition}"


@cache
def _places_of_bits() -> str:
    places = "".join(f"\\{primitives.nth_bit(bits, n):02X}" for bits in range(256) for n in range(8))
    return f'@places_of_bits = private constant [2048 x i8] c"{places}"'
