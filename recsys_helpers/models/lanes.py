"""Eight numbers of a row as one value, for compiled loops. `+`, `-` and `*` work on all eight at once.

The compiler does this to a plain loop too, but for rows as short as a model's factors its checks before
each loop, and the numbers left over after it, cost as much as the sums. The rows here are `padded` instead.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, overload, register_model

# Its type stubs don't know that a caller leaves out the first parameter.
intrinsic: Any = extending.intrinsic

LANES = 8
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_VECTOR_BYTES = 4 * LANES


def padded(*parts: np.ndarray) -> np.ndarray:
    """The parts side by side as float32, and zeros up to a multiple of eight columns. Steps keep those 0."""
    table = np.column_stack(parts)
    n_rows, n_columns = table.shape
    width = -(-n_columns // LANES) * LANES
    memory = np.zeros(n_rows * width + LANES, np.float32)
    # From an aligned start, no eight numbers straddle two lines of the cache.
    start = -memory.ctypes.data % _VECTOR_BYTES // memory.itemsize
    copy = memory[start : start + n_rows * width].reshape(n_rows, width)
    copy[:, :n_columns] = table
    return copy


class _Lanes(types.Type):
    pass


_lanes = _Lanes("lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


@intrinsic
def load(_typing: Any, table: Any, row: Any, column: Any) -> tuple:
    """table[row, column : column + 8]"""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return _lanes(table, row, column), emit


@intrinsic
def store(_typing: Any, table: Any, row: Any, column: Any, value: Any) -> tuple:
    """table[row, column : column + 8] = value"""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[3], _address(context, builder, signature, arguments), align=4)

    return types.void(table, row, column, value), emit


@intrinsic
def zeros(_typing: Any) -> tuple:
    return _lanes(), lambda *_: _VECTOR([0.0] * LANES)


@intrinsic
def added_up(_typing: Any, value: Any) -> tuple:
    """The sum of the eight."""

    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(ir.FloatType(), [ir.FloatType(), _VECTOR])
        add = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.fadd.v{LANES}f32")
        return builder.call(add, [ir.FloatType()(-0.0), *arguments], fastmath=["reassoc"])

    return types.float32(value), emit


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind = signature.args[0]
    if (kind.dtype, kind.layout) != (types.float32, "C"):
        raise TypeError(f"Lanes need a table from `padded`, not an {kind}.")
    table = context.make_array(kind)(context, builder, arguments[0])
    row, column = (context.cast(builder, arguments[n], signature.args[n], types.intp) for n in (1, 2))
    first = cgutils.get_item_pointer(context, builder, kind, table, [row, column])
    return builder.bitcast(first, _VECTOR.as_pointer())


def _as_lanes(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    """A single number goes into every lane."""
    if kind == _lanes:
        return value
    number, vector = context.cast(builder, value, kind, types.float32), _VECTOR(None)
    for lane in range(LANES):
        vector = builder.insert_element(vector, number, ir.IntType(32)(lane))
    return vector


def _define(operation: Callable, instruction: str) -> None:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        x, y = (_as_lanes(context, builder, *operand) for operand in zip(arguments, signature.args))
        return getattr(builder, instruction)(x, y, flags=["contract"])

    apply = intrinsic(lambda _typing, x, y: (_lanes(x, y), emit))
    overload(operation)(lambda x, y: (lambda x, y: apply(x, y)) if _lanes in (x, y) else None)


_define(operator.add, "fadd")
_define(operator.iadd, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
