"""SymPy expressions, written out in the language of formulas. SymPy never reads a user's text."""

import sys
from typing import Any

from saddlesim.errors import InputError


def as_text(formula: Any) -> str:
    if isinstance(formula, str):
        return formula
    if "sympy" not in sys.modules or not isinstance(formula, sys.modules["sympy"].Expr):
        raise InputError(
            f"is {formula!r}, but must be text or a SymPy expression; for a Python function, subclass Landscape"
        )
    from sympy.printing.str import StrPrinter

    class Printer(StrPrinter):
        def _call(self, name: str, *args: Any) -> str:
            return f"{name}({', '.join(map(self._print, args))})"

        def _print_Function(self, call: Any) -> str:
            return self._call({"ceiling": "ceil"}.get(name := type(call).__name__, name.lower()), *call.args)

        _print_Min = _print_Max = _print_Function

        def _print_Float(self, number: Any) -> str:
            return repr(float(number))

        def _print_Exp1(self, _: Any) -> str:
            return "exp(1)"

        def _print_And(self, test: Any) -> str:
            return "(" + f" {type(test).__name__.lower()} ".join(map(self._print, test.args)) + ")"

        _print_Or = _print_And

        def _print_Relational(self, test: Any) -> str:
            return f"({self._print(test.lhs)} {test.rel_op} {self._print(test.rhs)})"

        def _print_Piecewise(self, cases: Any) -> str:
            return (
                "("
                + "".join(f"{self._print(value)} if {self._print(test)} else " for value, test in cases.args)
                + "log(-1))"
            )

        def _print_Sum(self, total: Any) -> str:
            (index, first, last), *inner = total.limits
            if inner or total.function.has(type(total)):
                return f"({self._print(total.doit())})"
            term = total.function.subs(index, type(index)("i"))
            return self._call("sum" if type(total).__name__ == "Sum" else "prod", term, first, last)

        _print_Product = _print_Sum

    return Printer().doprint(formula)
