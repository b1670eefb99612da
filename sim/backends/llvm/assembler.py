"""The LLVM steps: optimising a module, assembling it for this processor, and loading the result."""

import ctypes
import os
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import llvmlite.binding as llvm

from . import idioms

#: Whole-program builds inline far more eagerly than LLVM's default, which is tuned for code size too.
_EAGER_INLINING = 1200
#: Anything else that a unit leaves undefined comes from Numba's runtime.
_PROVIDED = ("llvm.", "ask.", "switch.", "unit.")
#: Virtual machines that go by this name may claim AVX and lack it.
_MISREPORTS_AVX = "nocona"


@cache
def processor() -> tuple[str, str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    # Loops here are a few cards long, and cards make branches unpredictable: keep loops small, and moves branchless.
    llvm.set_option("evenhand", "-unroll-runtime=false")
    llvm.set_option("evenhand", f"-inlinehint-threshold={_EAGER_INLINING}")
    if llvm.get_process_triple().startswith("x86"):
        llvm.set_option("evenhand", "-x86-cmov-converter=false")
    return llvm.get_process_triple(), *chosen_processor(llvm.get_host_cpu_name(), _reported_features(), os.environ)


def _reported_features() -> str:
    try:
        return str(llvm.get_host_cpu_features().flatten())
    except RuntimeError:
        return ""


def chosen_processor(name: str, features: str, settings: Mapping[str, str]) -> tuple[str, str]:
    """The reported name and features, as Numba's own settings amend them. A warm run cannot ask Numba itself."""
    name = settings.get("NUMBA_CPU_NAME") or name
    has_avx = "+avx" in features.split(",")
    features = settings.get("NUMBA_CPU_FEATURES", "" if name == "generic" else features)
    wants_avx = settings.get("NUMBA_ENABLE_AVX", "0" if name == _MISREPORTS_AVX else "1").strip() != "0"
    if has_avx and not wants_avx:
        # Coming last, it also takes away every feature that builds on it.
        features = ",".join(filter(None, [features, "-avx"]))
    return name, features


def _machine(effort: int = 3) -> Any:
    triple, name, features = processor()
    target = llvm.Target.from_triple(triple)
    relocation = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(name, features, effort, relocation, "jitdefault", jit=True)


def switch_source(symbol: str, value: int | None) -> str:
    """A switch's definition: a constant, or with None whatever the table holds."""
    return f'define i64 @"{symbol}"(i64 %held) alwaysinline {{ ret i64 {"%held" if value is None else value} }}'


def complete(module: Any, fixed: Mapping[str, int]) -> None:
    """Defines what units leave to the linker: the switches, and what depends on the processor."""
    open_ones = [f.name for f in module.functions if f.is_declaration and f.name.startswith("switch.")]
    source = "\n".join(switch_source(symbol, fixed.get(symbol.removeprefix("switch."))) for symbol in open_ones)
    module.link_in(parse(f"{source}\n{idioms.source(*processor()[1:])}"))


def parse(source: str) -> Any:
    module = llvm.parse_assembly(source)
    module.triple, module.data_layout = processor()[0], str(_machine().target_data)
    return module


def hide_all_but(module: Any, exported: set[str]) -> None:
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name not in exported and not value.name.startswith("llvm."):
            value.linkage = "internal"


def tidy(module: Any) -> None:
    """Cheap clean-up, done once per unit so that each link starts from less."""
    passes = llvm.create_new_module_pass_manager()
    passes.add_global_dead_code_eliminate_pass()
    passes.add_sroa_pass()
    passes.add_simplify_cfg_pass()
    passes.add_instruction_combine_pass()
    passes.add_ipsccp_pass()
    passes.add_simplify_cfg_pass()
    passes.run(module, llvm.create_pass_builder(_machine(), llvm.create_pipeline_tuning_options(1)))


def assemble(module: Any, *, eager: bool) -> bytes:
    """Machine code. Unless it is `eager`, only small functions are inlined, which takes about half the time."""
    machine, options = _machine(3 if eager else 1), llvm.create_pipeline_tuning_options(3)
    # Loops are too short to gain by LLVM's own vectors. Those that pay are written out, in `primitives` and `vectors`.
    options.loop_vectorization = options.loop_interleaving = options.slp_vectorization = False
    options.loop_unrolling = True
    builder = llvm.create_pass_builder(machine, options)
    early = llvm.create_new_module_pass_manager()
    early.add_always_inliner_pass()
    early.add_global_dead_code_eliminate_pass()
    early.add_sroa_pass()
    early.add_ipsccp_pass()
    early.add_simplify_cfg_pass()
    early.add_global_dead_code_eliminate_pass()
    if not eager:
        early.add_instruction_combine_pass()
        early.add_simplify_cfg_pass()
    early.run(module, builder)
    if eager:
        for function in module.functions:
            # The pipeline's own `inlining_threshold` has no effect, so the hint's threshold is raised instead.
            function.add_function_attribute("inlinehint")
        builder.getModulePassManager().run(module, builder)
    return bytes(machine.emit_object(module))


def needs_numba(module: Any) -> bool:
    """Whether the module calls Numba's runtime, as code that allocates arrays does."""
    undefined = [v.name for v in (*module.functions, *module.global_variables) if v.is_declaration]
    undefined = [name for name in undefined if not name.startswith(_PROVIDED)]
    if os.name == "nt":
        return bool(undefined)
    return any(not hasattr(ctypes.pythonapi, name) for name in undefined)


def load(objects: Iterable[bytes], *, with_numba: bool) -> Any:
    """An execution engine that holds the objects; their code lives as long as it does."""
    if with_numba:
        from numba.core.registry import cpu_target
        from numba.core.runtime import rtsys

        cpu_target.target_context.refresh()
        rtsys.initialize(cpu_target.target_context)
    engine = llvm.create_mcjit_compiler(parse(""), _machine())
    for code in objects:
        engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return engine
