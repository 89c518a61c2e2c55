"""Several floats as one value inside a kernel, with + - * / done on all of them at once.

numba vectorises only the innermost loop of a nest. Lanes vectorise an outer one, so the innermost
loop's sums stay in registers and are never added across lanes. As in any kernel, an index is
checked only under NUMBA_BOUNDSCHECK=1.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

Lanes = Any  # they exist only in compiled code


class _LanesType(types.Type):
    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(f"lanes({width})")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _LanesType) -> None:
        super().__init__(manager, kind, ir.VectorType(ir.DoubleType(), kind.width))


def loader(width: int) -> Any:
    """`load(array, index)`: this many floats from the tuple `index` on, along a contiguous axis."""

    @intrinsic
    def load(typing: Any, array: Any, index: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return builder.load(_address(context, builder, signature, values, width), align=8)

        return _LanesType(width)(array, index), emit

    return load


def _store(typing: Any, array: Any, index: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _address(context, builder, signature, values, lanes.width)
        builder.store(values[2], address, align=8)

    return types.void(array, index, lanes), emit


store: Any = intrinsic(_store)  # store(array, index, lanes)


def _address(context: Any, builder: Any, signature: Any, values: Any, width: int) -> Any:
    (array_type, index_type, *_), (array, index, *_) = signature.args, values
    parts = zip(cgutils.unpack_tuple(builder, index), index_type, strict=True)
    indices = [context.cast(builder, part, kind, types.intp) for part, kind in parts]
    fields = context.make_array(array_type)(context, builder, array)
    if context.enable_boundscheck:
        last = [*indices[:-1], builder.add(indices[-1], indices[-1].type(width - 1))]
        cgutils.get_item_pointer(context, builder, array_type, fields, last, boundscheck=True)
    first = cgutils.get_item_pointer(context, builder, array_type, fields, indices)
    return builder.bitcast(first, ir.VectorType(ir.DoubleType(), width).as_pointer())


def _define(operation: Callable[[Any, Any], Any], instruction: str) -> None:
    """On lanes, and either lanes or a float, which then stands in every lane."""

    @type_callable(operation)
    def typing(context: Any) -> Any:
        def result(left: Any, right: Any) -> Any:
            kinds = {left, right} - {types.float64}
            return kinds.pop() if [type(kind) for kind in kinds] == [_LanesType] else None

        return result

    @lower_builtin(operation, _LanesType, _LanesType)
    @lower_builtin(operation, _LanesType, types.float64)
    @lower_builtin(operation, types.float64, _LanesType)
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = context.get_value_type(signature.return_type)
        operands = [_spread(builder, value, vector) for value in values]
        return getattr(builder, instruction)(*operands, flags=["contract"])


def _spread(builder: Any, value: Any, vector_type: Any) -> Any:
    if value.type == vector_type:
        return value
    vector = vector_type(None)
    for lane in range(vector_type.count):
        vector = builder.insert_element(vector, value, ir.IntType(32)(lane))
    return vector


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
