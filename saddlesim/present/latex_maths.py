"""Checks that a formula compiles under pdflatex with no package."""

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
_STAND_INS = {
    "left": "", "right": "", "dfrac": r"\frac", "operatorname": r"\mathrm", "text": r"\mathrm",
    "mathbb": r"\mathbf", "boldsymbol": r"\mathbf", "mathscr": r"\mathcal", "varnothing": r"\emptyset",
    "leqslant": r"\leq", "geqslant": r"\geq", "varkappa": r"\kappa",
}  # fmt: skip
_COMMAND = re.compile(r"\\([A-Za-z]+)")
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\S")

# A formula's shape has a letter for each token: a for what may be a subscript, s for another symbol,
# c for a command with one argument, f for \frac, and g for a group in braces that has been checked.
_SCRIPTS = r"(?:'+(?:_[ag])?|\^[ag](?:_[ag])?|_[ag](?:\^[ag]|'+)?)?"
_SOUND_SHAPE = re.compile(rf"{_SCRIPTS}(?:(?:[asg]|c[ag]|f[ag][ag]){_SCRIPTS})*")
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
    if name in _WITH_ARGUMENT.split():
        return "c"
    return "f" if name == "frac" else "?"


def checked_maths(formula: str) -> str | None:
    """The formula in LaTeX's own commands, or None unless it is sure to compile."""
    formula = re.sub(r"(?<=\\text)\{[\w ]*\}", lambda words: words[0].replace(" ", r"\ "), formula)
    formula = _COMMAND.sub(lambda command: _STAND_INS.get(command[1], command[0]), formula)
    shape = "".join(map(_shape_of, _TOKEN.findall(formula)))
    while group := _INNERMOST_GROUP.search(shape):
        if not _SOUND_SHAPE.fullmatch(group[1]):
            return None
        shape = f"{shape[: group.start()]}g{shape[group.end() :]}"
    return formula if shape and _SOUND_SHAPE.fullmatch(shape) else None
