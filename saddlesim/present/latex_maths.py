r"""Checks that a formula compiles under pdflatex with no package.

The check works on the formula's *shape*, which has one character for each token:

    a   a letter, digit or sign that may stand alone as a subscript or an argument
    s   any other symbol, such as = or \log
    c   a command with one argument, such as \hat
    f   \frac, which has two
    g   a group in braces whose contents have passed the check
    ?   anything else, which fails

The tokens { } ^ _ and ' stand for themselves. For example, `\hat{v}_t^{1/2}` has the shape `c{a}_a^{asa}`.
The contents `a` and `asa` are well formed, so each group becomes a g. That leaves `cg_a^g`: a command with its
argument, one subscript and one superscript, which is well formed too. `x^2^3` has the shape `a^a^a`, which is not.
"""

import re
from functools import cache

# The commands of mathematics that LaTeX itself defines, by what may follow them.
_LETTERS = """
    alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi varpi rho varrho
    sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell
    infty star ast circ top perp dagger prime pm
"""
_SYMBOLS = """
    aleph amalg angle approx asymp bigcap bigcirc bigcup bigtriangledown bigtriangleup bigvee bigwedge bowtie bullet
    cap cdot cdots cong coprod cup dashv ddagger ddots diamond div doteq dots downarrow Downarrow emptyset equiv
    exists forall ge geq gets gg hbar hookleftarrow hookrightarrow Im in int langle lceil ldots le leftarrow Leftarrow
    leftrightarrow Leftrightarrow leq lfloor ll longleftarrow Longleftarrow longleftrightarrow Longleftrightarrow
    longmapsto longrightarrow Longrightarrow mapsto mid mp nabla ne nearrow neg neq ni not notin nwarrow odot oint
    ominus oplus oslash otimes parallel partial prec preceq prod propto quad rangle rceil Re rfloor rightarrow
    Rightarrow rightleftharpoons searrow setminus sim simeq sqcap sqcup sqsubseteq sqsupseteq subset subseteq succ
    succeq sum supset supseteq surd swarrow times to triangleleft triangleright uparrow Uparrow updownarrow uplus
    vdash vdots vee Vert vert wedge wp wr arg cos cosh det dim exp inf lim ln log max min Pr sin sinh sup tan tanh
"""
_WITH_ARGUMENT = """
    acute bar ddot dot hat mathbf mathcal mathit mathrm mathsf mathtt overline sqrt tilde vec widehat widetilde
"""
# What to write for the commands that would need a package, or that must come in pairs.
_REPLACEMENTS = {
    "left": "", "right": "", "dfrac": r"\frac", "operatorname": r"\mathrm", "text": r"\mathrm",
    "mathbb": r"\mathbf", "mathscr": r"\mathcal", "varnothing": r"\emptyset",
    "leqslant": r"\leq", "geqslant": r"\geq", "varkappa": r"\kappa",
}  # fmt: skip
_BOLD = r"\boldsymbol"  # it needs a package, and is written out once the formula has passed
_COMMAND = re.compile(r"\\([A-Za-z]+)")
_INVISIBLE_BRACKET = re.compile(r"\\(?:left|right)\s*\.")
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\S")

# The grammar of shapes. A formula is a row of terms, and scripts may follow each term or begin the row.
_ARGUMENT = "[ag]"
_TERM = f"(?:[asg]|c{_ARGUMENT}|f{_ARGUMENT}{_ARGUMENT})"
_SUBSCRIPT = f"(?:_{_ARGUMENT})"
_SUPERSCRIPT = rf"(?:\^{_ARGUMENT}|'+)"  # TeX counts primes as a superscript
_SCRIPTS = f"(?:{_SUPERSCRIPT}{_SUBSCRIPT}?|{_SUBSCRIPT}{_SUPERSCRIPT}?)?"
_WELL_FORMED = re.compile(f"{_SCRIPTS}(?:{_TERM}{_SCRIPTS})*")
_INNERMOST_GROUP = re.compile(r"\{([^{}]*)\}")


@cache
def _shape_of(token: str) -> str:
    name = token.removeprefix("\\")
    if token in tuple("{}^_'"):
        return token
    if not token.startswith("\\"):
        if token.isascii() and (token.isalnum() or token in "+-*"):
            return "a"
        return "s" if token in "=<>()[]/|,.;:!" else "?"
    if name in _LETTERS.split():
        return "a"
    if name in _SYMBOLS.split() or name in tuple(",;:! {}|%"):
        return "s"
    if name in _WITH_ARGUMENT.split() or token == _BOLD:
        return "c"
    return "f" if name == "frac" else "?"


def _is_well_formed(formula: str) -> bool:
    """Whether its shape follows the grammar. Groups are checked from the inside out."""
    shape = "".join(map(_shape_of, _TOKEN.findall(formula)))
    while group := _INNERMOST_GROUP.search(shape):
        if not _WELL_FORMED.fullmatch(group[1]):
            return False
        shape = f"{shape[: group.start()]}g{shape[group.end() :]}"
    return bool(shape and _WELL_FORMED.fullmatch(shape))


def _in_own_commands(formula: str) -> str:
    """The formula with each command of `_REPLACEMENTS` replaced."""
    # \text keeps its spaces, but the \mathrm that replaces it drops any that is not escaped.
    formula = re.sub(r"(?<=\\text)\{[\w ]*\}", lambda words: words[0].replace(" ", r"\ "), formula)
    formula = _INVISIBLE_BRACKET.sub("{}", formula)
    return _COMMAND.sub(lambda command: _REPLACEMENTS.get(command[1], command[0]), formula)


def _with_boldmath(formula: str) -> str:
    r"""A well-formed formula, with each \boldsymbol as a box of bold mathematics. \mathbf leaves Greek as it is."""
    before, bold, after = formula.partition(_BOLD)
    if not bold:
        return formula
    depth = 0
    for token in _TOKEN.finditer(after):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if depth == 0:
            break
    argument, rest = after[: token.end()].strip(), after[token.end() :]
    return rf"{before}\mbox{{\boldmath${_with_boldmath(argument)}$}}{_with_boldmath(rest)}"


def checked_maths(formula: str) -> str | None:
    r"""Give the formula in LaTeX's own commands, or None if it might not compile.

    Some formulas then look different: \mathbb becomes \mathbf, \mathscr becomes \mathcal,
    and the brackets of \left and \right keep their usual size.
    """
    formula = _in_own_commands(formula)
    return _with_boldmath(formula) if _is_well_formed(formula) else None
