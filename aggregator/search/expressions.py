"""Regular expressions in RE2's syntax, whose time grows only in step with the text, so none can hang.

They run on Rust's engine of the same design, which pydantic brings: RE2's own binding has no wheels for musl.
The two syntaxes differ in small ways, so a pattern is rewritten first.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from pydantic_core import SchemaError, SchemaValidator, core_schema

from aggregator.errors import InputError

_MAX_REPEAT = 1000
_STEPS_FOR_A_WIDE_CLASS = 8  # the engine matches UTF-8 a byte at a time

_ESCAPE = r"\\(?:[pPx]\{[^}]*\}|[pP].|x..|0[0-7]{0,2}|[1-7][0-7]{1,2}|.)"
_NAMED_CLASS = r"\[:\^?[a-z]+:\]|\\[dDsSwW]|\\[pP](?:\{[^}]*\}|.)"
_MEMBER = re.compile(rf"({_NAMED_CLASS})|({_ESCAPE}|.)(?:-({_ESCAPE}|.))?", re.DOTALL)
_TOKEN = re.compile(
    rf"""\\Q(?P<quoted>.*?)(?:\\E|\Z)
    | \[(?P<negated>\^?+)(?P<members>\]?+(?>(?:{_NAMED_CLASS}|\\.|[^\]\\])*))\]
    | (?P<flags>\(\?[a-zA-Z-]*\))
    | (?P<open>\((?:\?P?<\w+>|\?[a-zA-Z-]*:)?)
    | (?P<repeat>[*+?]|\{{(?P<least>0|[1-9][0-9]*)(?:,(?P<most>0|[1-9][0-9]*)?)?\}})\??
    | {_ESCAPE} | .""",
    re.DOTALL | re.VERBOSE,
)
_LOOK_AROUND = ("(?=", "(?!", "(?<=", "(?<!")
# In RE2 these know only ASCII.
_REWRITTEN = {
    r"\d": "[0-9]",
    r"\D": "[^0-9]",
    r"\s": r"[\t\n\f\r ]",
    r"\S": r"[^\t\n\f\r ]",
    r"\w": "[0-9A-Za-z_]",
    r"\W": "[^0-9A-Za-z_]",
    r"\b": r"(?-u:\b)",
    r"\B": r"(?-u:\B)",
    r"\C": "(?s:.)",
}


class Expression(NamedTuple):
    text: str  # in Rust's syntax
    steps: int  # roughly, the most work for each character of a text

    def compile(self) -> Callable[[str], bool]:
        """A test of whether a text holds it, in any case."""
        schema = core_schema.str_schema(pattern=f"(?i){self.text}", regex_engine="rust-regex")
        try:
            return SchemaValidator(schema).isinstance_python
        except SchemaError as error:
            raise _unusable(str(error).rpartition("rror: ")[2].strip(" .\n")) from error


def read_expression(pattern: str) -> Expression:
    parts = []
    groups: list[list[int]] = [[]]  # the steps of each part of each group that is still open
    for token in _TOKEN.finditer(pattern):
        text, steps = token[0], groups[-1]
        if token["quoted"] is not None:
            text = "".join(map(_literal, token["quoted"]))
            steps += [1] * len(token["quoted"])
        elif token["members"]:
            text = f"[{token['negated']}{_MEMBER.sub(_member, token['members'])}]"
            steps.append(_steps(text))
        elif token["open"]:
            if pattern.startswith(_LOOK_AROUND, token.start()):
                raise _unusable("it looks around")
            text = text if text.endswith(":") else "(?:"
            groups.append([])
        elif text == ")" and len(groups) > 1:
            groups.pop()
            groups[-1].append(sum(steps) + 1)
        elif token["repeat"]:
            if (times := int(token["most"] or token["least"] or 1)) > _MAX_REPEAT:
                raise _unusable(f"a repeat count is above {_MAX_REPEAT}")
            if steps:
                steps[-1] *= max(times, 1)
        elif not token["flags"]:
            text = text if text in "^$.|)[" else _atom(text)
            steps.append(_steps(text))
        parts.append(text)
    if len(groups) > 1:
        raise _unusable("missing )")
    return Expression("".join(parts), sum(groups[0]))


def _member(found: re.Match[str]) -> str:
    named, first, last = found.groups()
    if named:
        return named if named.startswith("[") else _atom(named)
    return f"{_atom(first)}-{_atom(last)}" if last else _atom(first)


def _atom(text: str) -> str:
    if len(text) == 1:
        return text if text == "\\" else _literal(text)
    if re.fullmatch(r"\\(0[0-7]*|[0-7]{2,3})", text):
        return _literal(chr(int(text[1:], 8)))
    if not text[1].isalnum():
        return _literal(text[1])
    if text[2:4] == "{^":
        return f"\\{text[1].swapcase()}{{{text[4:]}"
    return _REWRITTEN.get(text, text)


def _literal(character: str) -> str:
    return character if character.isalnum() else f"\\x{{{ord(character):x}}}"


def _steps(text: str) -> int:
    return _STEPS_FOR_A_WIDE_CLASS if text == "." or re.search(r"\[\^|\\[pP]", text) else 1


def _unusable(reason: str) -> InputError:
    return InputError(
        f"This regular expression cannot be used ({reason}). "
        "The syntax is RE2's, which has no look-around and no back-references."
    )
