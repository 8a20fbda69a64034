r"""Any text as LaTeX that pdflatex can set with no package.

Only the commands that are listed here are ever written. A character that they cannot set is written as its
code point, as in [U+4E2D].
"""

import re
import unicodedata
from functools import cache
from itertools import groupby

lazy from pylatexenc.latexencode import get_builtin_uni2latex_dict

from saddlesim.notes import note
from saddlesim.present.latex_maths import checked_maths
from saddlesim.present.maths import spans

# Brackets and stars go in braces, since at the start of a row they would be read as options of the \\ before it.
_TEXT = {
    "#": r"\#", "$": r"\$", "%": r"\%", "&": r"\&", "_": r"\_", "{": r"\{", "}": r"\}",
    "[": "{[}", "]": "{]}", "*": "{*}", "`": "{`}", '"': r"\texttt{\char34}",
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "–": "{--}", "—": "{---}", "‐": "-", "‘": "{`}", "’": "{'}", "“": "{``}", "”": "{''}", "¡": "{!`}", "¿": "{?`}",
    "⁄": "/", "ß": r"\ss{}", "æ": r"\ae{}", "Æ": r"\AE{}", "œ": r"\oe{}", "Œ": r"\OE{}", "ø": r"\o{}", "Ø": r"\O{}",
    "ł": r"\l{}", "Ł": r"\L{}", "ı": r"\i{}", "£": r"\pounds{}", "§": r"\S{}", "©": r"\copyright{}",
    "€": r"\texteuro{}",
}  # fmt: skip
_ONLY_IN_T1 = {
    "ð": r"\dh", "Ð": r"\DH", "þ": r"\th", "Þ": r"\TH", "đ": r"\dj", "Đ": r"\DJ", "ŋ": r"\ng", "Ŋ": r"\NG",
    "«": r"\guillemotleft", "»": r"\guillemotright", "„": r"\quotedblbase",
}  # fmt: skip
_OGONEK = "\u0328"
# Where pylatexenc has no command, or one for text.
_MATHS = {
    "|": "|", "×": r"\times", "÷": r"\div", "·": r"\cdot", "•": r"\bullet", "√": r"\surd", "¬": r"\neg",
    "→": r"\to", "←": r"\gets", "↑": r"\uparrow", "↓": r"\downarrow", "†": r"\dagger", "‡": r"\ddagger",
    "°": r"{}^\circ", "′": r"{}^\prime",
}  # fmt: skip
_ACCENTS = {
    "\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0304": "=", "\u0306": "u", "\u0307": ".",
    "\u0308": '"', "\u030a": "r", "\u030b": "H", "\u030c": "v", "\u0323": "d", "\u0327": "c", "\u0331": "b",
}  # fmt: skip
_MATHS_ACCENTS = {
    "\u0301": "acute", "\u0302": "hat", "\u0303": "tilde", "\u0304": "bar", "\u0307": "dot", "\u0308": "ddot",
    "\u20d7": "vec",
}  # fmt: skip
_SCRIPT_SIGNS = {"<super>": "^", "<sub>": "_"}

_NUMBER = re.compile(
    r"(?P<bound>[<>] )?(?P<sign>-)?(?:(?P<digits>\d+(?:,\d{3})*(?:\.\d+)?)(?:e(?P<power>[-+]\d+))?|inf)"
)
_REMARK = re.compile(r"(.*) (\([\w, ]+\))")  # as in "512 (no interval)"
_BETWEEN_NUMBERS = re.compile(r"[\[\], %]*")


@cache
def _symbol(character: str) -> str | None:
    """A character as mathematics, if it is a Greek letter or a sign that LaTeX has."""
    if character in _MATHS:
        return _MATHS[character]
    command = get_builtin_uni2latex_dict().get(ord(character), "")
    if maths := re.fullmatch(r"\\ensuremath\{(.*)\}", command):
        return checked_maths(maths[1])
    looks_latin = "GREEK" in unicodedata.name(character, "") and len(command) == 1
    return rf"\mathrm{{{command}}}" if looks_latin else None


def _code_point(character: str) -> str:
    return f"{{[}}U+{ord(character):04X}{{]}}"


def _in_t1(command: str) -> str:
    """A command set in the T1 encoding, for the European letters that the default one lacks."""
    return rf"{{\fontencoding{{T1}}\selectfont{command}}}"


def _letter(base: str, marks: str) -> str:
    """The LaTeX for one character with the accents that go on it."""
    if base.isascii() and base.isalpha() and all(mark in _ACCENTS for mark in marks):
        text = rf"\{base}" if marks and base in "ij" else base
        for mark in marks:
            text = rf"\{_ACCENTS[mark]}{{{text}}}"
        return text
    if base in "aeiuAEIU" and marks == _OGONEK:
        return _in_t1(rf"\k{{{base}}}")
    if not marks and base in _ONLY_IN_T1:
        return _in_t1(_ONLY_IN_T1[base])
    if not marks and base in _TEXT:
        return _TEXT[base]
    if not marks and (symbol := _symbol(unicodedata.normalize("NFC", base))):
        return f"${symbol}$"
    if marks:
        symbol = base if base.isascii() and base.isalpha() else _symbol(base)
        if symbol and len(marks) == 1 and marks in _MATHS_ACCENTS:
            return rf"$\{_MATHS_ACCENTS[marks]}{{{symbol}}}$"
        return _letter(base, "") + "".join(map(_code_point, marks))
    return base if base.isascii() else _code_point(base)


def _on_the_line(text: str) -> str:
    clusters: list[str] = []
    for character in text:
        category = unicodedata.category(character)
        if category == "Cc" or category.startswith("Z"):
            clusters.append(" ")
        elif category == "Cf" or "VARIATION SELECTOR" in unicodedata.name(character, ""):
            continue  # it is invisible
        elif character in _TEXT or _symbol(character):
            clusters.append(character)
        else:
            for part in unicodedata.normalize("NFKD", character):
                if unicodedata.combining(part) and clusters:
                    clusters[-1] += part
                else:
                    clusters.append(part)
    latex = "".join(_letter(cluster[0], cluster[1:]) for cluster in clusters)
    return re.sub(r"(?<=-)(?=-)(?!-*\})", "{}", latex)  # so that two hyphens do not become a dash


def _script_sign(character: str) -> str:
    return _SCRIPT_SIGNS.get(unicodedata.decomposition(character).partition(" ")[0], "")


def _plain_text(text: str) -> str:
    parts = []
    for sign, characters in groupby(text, key=_script_sign):
        run = "".join(characters)
        if sign:
            script = _on_the_line(unicodedata.normalize("NFKC", run))
            parts.append(rf"\textsuperscript{{{script}}}" if sign == "^" else rf"\textsubscript{{{script}}}")
        else:
            parts.append(_on_the_line(run))
    return "".join(parts)


def _as_maths(formula: str) -> str:
    in_commands = "".join(each if each.isascii() else f"{_symbol(each) or each} " for each in formula)
    checked = checked_maths(in_commands)
    if checked and checked.isprintable():
        return f"${checked}$"
    note(f"${formula}$ is written as text in LaTeX, since it might not compile without a package")
    return _plain_text(f"${formula}$")


def label(text: str) -> str:
    r"""A user's text. What stands between dollar signs is set as mathematics, if that is sure to compile.

    Examples
    --------
    >>> print(label(r"β² & $\eta_t$"))
    $\beta$\textsuperscript{2} \& $\eta_t$
    """
    return "".join(_as_maths(span.text) if span.is_maths else _plain_text(span.text) for span in spans(text))


def _number(match: re.Match[str]) -> str:
    bound, sign, digits, power = match.group("bound", "sign", "digits", "power")
    if digits and not (bound or sign or power):
        return digits
    size = digits.replace(",", "{,}") if digits else r"\infty"
    if power:
        size = f"10^{{{int(power)}}}" if digits == "1" else rf"{size}\times10^{{{int(power)}}}"
    relation = rf"{{{bound.strip()}}}\," if bound else ""
    return f"${relation}{sign or ''}{size}$"


def entry(text: str) -> str:
    r"""An entry of a table. If it holds only numbers, they get true minus signs and powers of ten.

    Examples
    --------
    >>> print(entry("-0.5 [1e-05, > 1,000]"))
    $-0.5$ [$10^{-5}$, ${>}\,1{,}000$]
    """
    if _NUMBER.match(text) and (remarked := _REMARK.fullmatch(text)):
        return f"{entry(remarked[1])} {label(remarked[2])}"
    if not _NUMBER.match(text) or not _BETWEEN_NUMBERS.fullmatch(_NUMBER.sub("", text)) or not text.isascii():
        return label(text)
    return _NUMBER.sub(_number, text).replace("%", r"\%")
