"""`WIDTH` float32 values as one number, for kernels that the compiler cannot vectorise by itself.

They are LLVM's generic vectors, so it picks the instructions for any processor. No index is
checked, and arrays must be contiguous.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import config, types
from numba.core.cgutils import get_or_insert_function
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, models, overload, register_model

# The processor that Numba compiles for. Without AVX-512, sixteen overflow its registers.
_FEATURES = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
WIDTH = 16 if "+avx512f" in _FEATURES else 8
_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)


class Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


_LANES = Lanes()
register_model(Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _operation(result: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make a function that emits code callable from a kernel. An array arrives as a pointer."""

    def define(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
            values = []
            for index, kind in enumerate(signature.args[0]):
                value = builder.extract_value(packed[0], index)
                if isinstance(kind, types.Array):
                    value = context.make_array(kind)(context, builder, value).data
                values.append(value)
            return emit(builder, *values)

        return intrinsic(lambda _, *kinds: (result(types.StarArgTuple(kinds)), generate))

    return define


def _shuffle(builder: Any, first: Any, second: Any, picks: Any) -> Any:
    mask = ir.Constant(ir.VectorType(ir.IntType(32), len(picks)), list(picks))
    return builder.shuffle_vector(first, second, mask)


def _address(builder: Any, data: Any, at: Any, count: int = WIDTH) -> Any:
    kind = ir.VectorType(data.type.pointee, count)
    return builder.bitcast(builder.gep(data, [at]), kind.as_pointer())


def _load(builder: Any, data: Any, at: Any, count: int = WIDTH) -> Any:
    return builder.load(_address(builder, data, at, count), align=4)


def _store(builder: Any, data: Any, at: Any, lanes: Any) -> None:
    builder.store(lanes, _address(builder, data, at), align=4)


load, store = _operation(_LANES)(_load), _operation(types.void)(_store)


@_operation(_LANES)
def repeat(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_VECTOR(None), value, ir.IntType(32)(0))
    return _shuffle(builder, first, first, [0] * WIDTH)


@_operation(_LANES)
def pick(builder: Any, data: Any, at: Any, indices: Any, first: Any) -> Any:
    """data[at + indices[first + k] − indices[first]], which must lie among `WIDTH` from `at`."""
    near, picked = _load(builder, data, at), _VECTOR(None)
    wanted = _load(builder, indices, first)
    wanted = builder.sub(wanted, _shuffle(builder, wanted, wanted, [0] * WIDTH))
    for k in map(ir.IntType(32), range(WIDTH)):
        value = builder.extract_element(near, builder.extract_element(wanted, k))
        picked = builder.insert_element(picked, value, k)
    return picked


@_operation(types.void)
def transpose(builder: Any, source: Any, at: Any, step: Any, target: Any, to: Any) -> None:
    """target[to + WIDTH·j + k] = source[at + k·step + j], for j below 4 and k below WIDTH."""

    def zipped(first: Any, second: Any, picks: list[int]) -> Any:
        """The same `picks` in each group of four, where 4 to 7 are those of `second`."""
        each = [n + k % 4 + k // 4 * WIDTH for n in range(0, WIDTH, 4) for k in picks]
        return _shuffle(builder, first, second, each)

    places = (builder.add(at, builder.mul(step, step.type(k))) for k in range(WIDTH))
    parts = [_load(builder, source, each, 4) for each in places]
    while len(parts) > 4:
        both = range(2 * parts[0].type.count)
        pairs = (k for k in range(len(parts)) if k % 8 < 4)
        parts = [_shuffle(builder, parts[k], parts[k + 4], both) for k in pairs]
    for j, picks in (0, [0, 4, 1, 5]), (2, [2, 6, 3, 7]):
        ab, cd = zipped(parts[0], parts[1], picks), zipped(parts[2], parts[3], picks)
        for row, twos in (j, [0, 1, 4, 5]), (j + 1, [2, 3, 6, 7]):
            _store(builder, target, builder.add(to, to.type(WIDTH * row)), zipped(ab, cd, twos))


@_operation(_LANES)
def _magnitude(builder: Any, lanes: Any) -> Any:
    kind = ir.FunctionType(_VECTOR, [_VECTOR])
    return builder.call(
        get_or_insert_function(builder.module, kind, f"llvm.fabs.v{WIDTH}f32"), [lanes]
    )


def _arithmetic(function: Callable[..., Any], instruction: str) -> None:
    apply = _operation(_LANES)(
        lambda builder, a, b: getattr(builder, instruction)(a, b, flags=["nsz", "contract"])
    )
    overload(function)(lambda a, b: (lambda a, b: apply(a, b)) if a == b == _LANES else None)


overload(abs)(lambda a: (lambda a: _magnitude(a)) if a == _LANES else None)
_arithmetic(operator.add, "fadd")
_arithmetic(operator.sub, "fsub")
_arithmetic(operator.mul, "fmul")
