"""Runs small programs of a user's both compiled and as plain Python, with no game round them."""

import textwrap

from evenhand.sim.backends.blame import DoesNotCompile
from evenhand.sim.backends.interpreter import as_fault
from evenhand.sim.backends.kernel import Fault
from evenhand.sim.backends.llvm.program import Program
from evenhand.sim.backends.llvm.units import Order
from evenhand.sweeps.config.user_files import load_module

HEAD = """\
import math
import numpy as np
from evenhand import Row, row
from evenhand.sim.authoring.layout import Struct
class Bench(Struct):
    a: int
    b: int
    which: int
    out: float
    kept: int
    seen: Row[int] = row(4)
    tiny: Row[int] = row(4, small=True)
"""


class Programs:
    """Each program is the body of a function of `self`, `a` and `b` that returns a number."""

    def __init__(self, path, bodies, before=""):
        source, self.lines = HEAD + textwrap.dedent(before), []
        for number, body in enumerate(bodies):
            first = source.count("\n") + 2
            source += f"def program_{number}(self, a, b):\n{textwrap.indent(body, '    ')}\n"
            self.lines.append(range(first, source.count("\n") + 1))
        source += "def run(self):\n"
        for number in range(len(bodies)):
            source += f"    if self.which == {number}:\n        self.out = program_{number}(self, self.a, self.b)\n"
        path.write_text(source + "Bench.run = run\n", "utf-8")
        self.module, self._program = load_module(path), None

    def interpreted(self, number, a, b):
        """The result, or the Fault."""
        bench = self._bench(number, a, b)
        try:
            self.module.run(bench)
        except (Exception, SystemExit) as error:
            return as_fault(error)
        return bench.out

    def compiled(self, number, a, b):
        """The result, the Fault, or the refusal."""
        bench = self._bench(number, a, b)
        try:
            self._program = self._program or Program(Order(self.module.Bench, (self.module.run,)).unit(), ())
            self._program.load(bench._memory).call("run")
        except (Fault, DoesNotCompile) as error:
            return error
        return bench.out

    def _bench(self, number, a, b):
        bench = self.module.Bench()
        bench.which, bench.a, bench.b = number, a, b
        return bench
