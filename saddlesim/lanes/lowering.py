"""Lowers the body of a generated kernel straight to LLVM, with Numba's typing and code for each call in it.

Numba's own front end infers types over a whole function, again and again until they settle, which takes most of
the time to compile a long kernel. A kernel needs none of that: each variable keeps the type of its first value.
The statements are assignments, calls, `for ... in range(n)`, `while True`, `if` and `return`.
"""

import ast
import inspect
import operator
from collections.abc import Callable
from typing import NamedTuple

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.typing import Context, Signature
from numba.extending import intrinsic

_OPERATORS: dict[type, Callable[..., object]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.BitAnd: operator.and_, ast.BitOr: operator.or_, ast.BitXor: operator.xor,
    ast.USub: operator.neg, ast.Invert: operator.invert,
    ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge,
    ast.Eq: operator.eq, ast.NotEq: operator.ne,
}  # fmt: skip


class _Typed(NamedTuple):
    type: types.Type
    value: ir.Value


class _Lowerer:
    def __init__(self, context: BaseContext, builder: ir.IRBuilder, names: dict[str, object]) -> None:
        self._context, self._builder, self._names = context, builder, names
        self._variables: dict[str, _Typed] = {}  # each with the stack slot that holds it
        self._resolved: dict[tuple[object, ...], tuple[Signature, Callable[..., ir.Value]]] = {}
        self._exit = builder.append_basic_block("exit")

    def _resolve(self, function: object, given: tuple[types.Type, ...]) -> tuple[Signature, Callable[..., ir.Value]]:
        typing = self._context.typing_context
        function_type = typing.resolve_value_type(function)
        signature = function_type.get_call_type(typing, given, {})
        return signature, self._context.get_function(function_type, signature)

    def _call(self, function: object, *operands: ast.expr) -> _Typed:
        arguments = [self._expression(operand) for operand in operands]
        key = function, *(argument.type for argument in arguments)
        if key not in self._resolved:
            self._resolved[key] = self._resolve(function, key[1:])
        signature, lower = self._resolved[key]
        values = [
            self._context.cast(self._builder, argument.value, argument.type, wanted)
            for argument, wanted in zip(arguments, signature.args, strict=True)
        ]
        return _Typed(signature.return_type, lower(self._builder, values))

    def _constant(self, value: object) -> _Typed:
        """An int or a bool is typed by its value, since the width of `rows` must be known."""
        plain = self._context.typing_context.resolve_value_type(value)
        return _Typed(types.maybe_literal(value) or plain, self._context.get_constant(plain, value))

    def _expression(self, node: ast.expr) -> _Typed:
        match node:
            case ast.Constant(value):
                return self._constant(value)
            case ast.UnaryOp(ast.USub(), ast.Constant()):
                return self._constant(ast.literal_eval(node))
            case ast.Name(name) if name in self._variables:
                variable = self._variables[name]
                return _Typed(variable.type, self._builder.load(variable.value))
            case ast.Name(name):
                return self._constant(self._names[name])
            case ast.Call(ast.Name(name), arguments):
                return self._call(self._names[name], *arguments)
            case ast.Tuple(items):
                entries = [self._expression(item) for item in items]
                kind = types.Tuple([entry.type for entry in entries])
                return _Typed(kind, self._context.make_tuple(self._builder, kind, [entry.value for entry in entries]))
            case ast.Subscript(array, index):
                return self._call(operator.getitem, array, index)
            case ast.UnaryOp(op, operand):
                return self._call(_OPERATORS[type(op)], operand)
            case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]):
                return self._call(_OPERATORS[type(op)], left, right)
        raise NotImplementedError(f"a kernel cannot hold {ast.unparse(node)}")

    def assign(self, name: str, new: _Typed) -> None:
        if name not in self._variables:
            self._variables[name] = _Typed(
                types.unliteral(new.type), cgutils.alloca_once(self._builder, new.value.type)
            )
        self._builder.store(new.value, self._variables[name].value)

    def _statement(self, node: ast.stmt) -> None:
        builder = self._builder
        match node:
            case ast.Assign([ast.Name(name)], value):
                self.assign(name, self._expression(value))
            case ast.Assign([ast.Subscript(array, index)], value):
                self._call(operator.setitem, array, index, value)
            case ast.Expr(value):
                self._expression(value)
            case ast.For(ast.Name(name), ast.Call(ast.Name("range"), [count]), body):
                with cgutils.for_range(builder, self._expression(count).value) as loop:
                    self.assign(name, _Typed(types.int64, loop.index))
                    self._statements(body)
            case ast.If(test, body, []):
                with builder.if_then(self._expression(test).value):
                    self._statements(body)
            case ast.While(ast.Constant(True), body):
                top = builder.append_basic_block("step")
                builder.branch(top)
                builder.position_at_end(top)
                self._statements(body)
                builder.branch(top)
            case ast.While(test, body):
                top = builder.append_basic_block("turn")
                builder.branch(top)
                builder.position_at_end(top)
                with builder.if_then(self._expression(test).value):
                    self._statements(body)
                    builder.branch(top)
            case ast.Return(ast.expr() as value):
                self.assign("return", self._expression(value))
                builder.branch(self._exit)
            case ast.Pass():
                pass
            case _:
                raise NotImplementedError(f"a kernel cannot hold {ast.unparse(node)}")

    def _statements(self, body: list[ast.stmt]) -> None:
        for statement in body:
            self._statement(statement)

    def function(self, body: list[ast.stmt]) -> ir.Value:
        self._statements(body)
        self._builder.position_at_end(self._exit)
        return self._expression(ast.Name("return")).value


def lowered(function: Callable[..., int]) -> Callable[..., int]:
    """A kernel's body, as something that compiled code can call."""

    def lower(context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: list[ir.Value]) -> ir.Value:
        (definition,) = ast.parse(inspect.getsource(function)).body
        assert isinstance(definition, ast.FunctionDef)
        lowerer = _Lowerer(context, builder, function.__globals__)
        for parameter, given, value in zip(definition.args.args, signature.args, values, strict=True):
            lowerer.assign(parameter.arg, _Typed(given, value))
        return lowerer.function(definition.body)

    @intrinsic
    def typer(
        _: Context, block: types.Type, shared: types.Type, sizes: types.Type, tape: types.Type, budget: types.Type
    ) -> tuple[Signature, Callable[..., ir.Value]]:
        return types.int64(block, shared, sizes, tape, budget), lower

    return typer
