"""SymPy expressions, written out in the language of formulas. SymPy never reads a user's text.

SymPy is optional, so import this module only for a value that came from it.
"""

import sympy
from sympy.printing.str import StrPrinter

from saddlesim.errors import InputError


def as_text(expression: sympy.Expr) -> str:
    """The formula that means the same as a SymPy expression.

    Examples
    --------
    >>> as_text(sympy.Abs(sympy.Symbol("x1")) / 2)
    'abs(x1)/2'
    """
    return _Printer().doprint(expression)


class _Printer(StrPrinter):
    """SymPy calls `_print_Name` for a node whose class is `Name`."""

    def _call(self, name: str, *arguments: sympy.Basic) -> str:
        return f"{name}({', '.join(map(self._print, arguments))})"

    def _joined(self, operator: str, *operands: sympy.Basic) -> str:
        return "(" + f" {operator} ".join(f"({self._print(operand)})" for operand in operands) + ")"

    def _print_Function(self, call: sympy.Function) -> str:
        return self._call(type(call).__name__.lower(), *call.args)

    _print_Min = _print_Max = _print_Function

    def _print_ceiling(self, call: sympy.ceiling) -> str:
        return self._call("ceil", *call.args)

    def _print_Mod(self, remainder: sympy.Mod) -> str:
        return self._joined("%", *remainder.args)

    def _print_Float(self, number: sympy.Float) -> str:
        return repr(float(number))

    def _print_Exp1(self, _: sympy.Expr) -> str:
        return "exp(1)"  # e may be the name of a parameter

    def _print_And(self, test: sympy.And) -> str:
        return self._joined("and", *test.args)

    def _print_Or(self, test: sympy.Or) -> str:
        return self._joined("or", *test.args)

    def _print_Not(self, test: sympy.Not) -> str:
        return f"(not {self._print(test.args[0])})"

    def _print_Relational(self, test: sympy.Rel) -> str:
        return f"({self._print(test.lhs)} {test.rel_op} {self._print(test.rhs)})"

    def _print_Piecewise(self, piecewise: sympy.Piecewise) -> str:
        cases = [f"{self._print(value)} if {self._print(test)} else " for value, test in piecewise.args]
        not_a_number = "log(-1)"  # where no case holds, as in SymPy
        return f"({''.join(cases)}{not_a_number})"

    def _print_Sum(self, total: sympy.Sum) -> str:
        return self._over_an_index("sum", total)

    def _print_Product(self, product: sympy.Product) -> str:
        return self._over_an_index("prod", product)

    def _over_an_index(self, name: str, total: sympy.Sum | sympy.Product) -> str:
        index, first, last = total.limits[0]
        has_another_i = any(symbol.name == "i" for symbol in total.function.atoms(sympy.Symbol) - {index})
        if len(total.limits) == 1 and not total.function.has(sympy.Sum, sympy.Product) and not has_another_i:
            return self._call(name, total.function.subs(index, sympy.Symbol("i")), first, last)
        # Every sum of a formula has the index i, so an inner sum would hide an outer one's.
        written_out = total.doit()
        if written_out.has(sympy.Sum, sympy.Product):
            raise InputError(f"SymPy cannot write out {total}; give nested sums numbers for ends")
        return f"({self._print(written_out)})"
