"""Turns plain, typed Python into machine code: Numba compiles each piece once, LLVM links them."""
