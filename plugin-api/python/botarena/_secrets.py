"""Finds the keys and passwords that a class holds, so that they stay out of its file."""

from __future__ import annotations

import dis
import os
import re
import types
from collections.abc import Iterable, Iterator

# The words are those by which the arena itself tells a secret.
_CREDENTIAL_ENDINGS = ("password", "passwd", "apikey", "authtoken")
_AMBIGUOUS_WORDS = {"key", "keys", "token", "secret"}
_SHORTEST = 8

# Games have keys, tokens and secrets of their own, as in `KEY = "rounds_played"`. To take one for a
# credential would hide a change to it. So under a name without one of these words, a short phrase
# or number is no credential, and neither is a list or a column of a table.
_SERVICE_WORDS = {"api", "auth", "access"}
_PHRASE_OR_NUMBER = re.compile(r"[A-Za-z_ -]{,19}|[\d.+-]{,19}")
_WITHIN = re.compile(r"://[^/\s:@]*:([^/\s]+)@|\bBearer ([\w.~+/=-]+)")
_MOST_VALUES_OF_A_NAME = 8


def _words(name: str) -> list[str]:
    """As in `apiKey`, `API_KEY` and `APIKey`."""
    return [it.lower() for it in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


def _says(name: str, words: set[str]) -> bool:
    return any(it in words or it.endswith(_CREDENTIAL_ENDINGS) for it in _words(name))


def is_secret(name: str) -> bool:
    return _says(name, _AMBIGUOUS_WORDS)


def texts_under(name: str, value: object) -> Iterator[tuple[str, object]]:
    """What may be a secret, given that `name` is a secret one."""
    if isinstance(value, (list, tuple)) and _says(name, _SERVICE_WORDS):
        yield from ((name, it) for it in value)
    yield name, value


def passwords_in(text: str) -> Iterator[tuple[str, str]]:
    """Those of an address or of a header, each with a secret name."""
    return (("password", "".join(it)) for it in _WITHIN.findall(text))


def _is_credential(name: str, value: str) -> bool:
    return _says(name, _SERVICE_WORDS) or not _PHRASE_OR_NUMBER.fullmatch(value)


def as_text(value: str | bytes | bytearray) -> str:
    return value if isinstance(value, str) else os.fsdecode(bytes(value))


def named_constants(code: types.CodeType) -> Iterator[tuple[object, object]]:
    """The constants that code gives a name, as in `self.a = 1`, `f(a=1)` and `{"a": 1}`."""
    # What the latest run of loads has put on the stack: each constant, and None for the rest.
    pushed: list[object] = []
    for it in dis.get_instructions(code):
        if it.opcode in dis.hasconst:
            constant = code.co_consts[it.arg or 0]
            if isinstance(constant, tuple):
                yield from zip(constant[::-1], pushed[::-1])  # noqa: B905
            elif pushed and re.fullmatch(r"[\w-]+", str(pushed[-1])):
                yield pushed[-1], constant
            pushed.append(constant)
        elif it.opname.startswith("LOAD_"):
            pushed += [None] * ("ATTR" not in it.opname)
        elif it.opname != "EXTENDED_ARG":
            # An attribute's owner is loaded after its value.
            values = pushed[:-1] if it.opname == "STORE_ATTR" else pushed
            if it.opname.startswith("STORE_") and values:
                yield it.argval[0] if isinstance(it.argval, tuple) else it.argval, values[-1]
            pushed.clear()


class Secrets:
    """The values of the environment's secret variables, and those typed into the session.

    `named` is what the class holds under secret names, in a repeatable order.
    """

    def __init__(self, named: Iterable[tuple[str, str | bytes]] = ()) -> None:
        environment = [(name, value.strip()) for name, value in sorted(os.environ.items())]
        self._names: dict[str, str] = {}
        self.typed: dict[str, str] = {}
        """The values that no variable has, by the names that they have been given."""
        self.used: set[str] = set()
        """The names that `split` has returned."""
        for name, value in environment:
            is_long = len(value) >= _SHORTEST and value not in name
            if is_long and is_secret(name) and _is_credential(name, value):
                self._names.setdefault(value, name)
        from_variables = list(self._names)
        for name, value in _credentials(named):
            if value not in self._names and not any(it in value for it in from_variables):
                variable = next((it for it, own in environment if own == value), None)
                self._names[value] = variable or self._name_typed(name, value)
        longest_first = sorted(self._names, key=len, reverse=True)
        self._pattern = re.compile(f"({'|'.join(map(re.escape, longest_first))})")

    def _name_typed(self, name: str, value: str) -> str:
        # No variable's name has an equals sign.
        name = "=" + "_".join(_words(name)).upper()
        while name in self.typed:
            name += "_"
        self.typed[name] = value
        return name

    def split(self, value: str | bytes | bytearray) -> tuple[str, ...] | None:
        """If it holds secrets, its parts: plain text and the name of a secret, in turn."""
        if len(value) < _SHORTEST or not self._names:
            return None
        if not isinstance(value, str) and not any(os.fsencode(it) in value for it in self._names):
            return None
        parts = self._pattern.split(as_text(value))
        parts[1::2] = names = [self._names[it] for it in parts[1::2]]
        self.used.update(names)
        return tuple(parts) if names else None

    def find_in(self, data: bytes) -> str | None:
        """The name of a secret that is in the data, also as NumPy stores text."""
        for value, name in self._names.items():
            if os.fsencode(value) in data or value.encode("utf-32-le", "replace") in data:
                return name.lstrip("=")
        return None

    def variables(self, identity: str) -> dict[str, str]:
        """The variable of each secret in use. Two classes may have typed keys of one name."""
        return {
            name: f"{name[1:]}_{identity[:8].upper()}" if name in self.typed else name
            for name in sorted(self.used)
        }


def _credentials(named: Iterable[tuple[str, str | bytes]]) -> Iterable[tuple[str, str]]:
    by_name: dict[str, dict[str, None]] = {}
    for name, value in named:
        if len(text := as_text(value).strip()) >= _SHORTEST and text.isprintable():
            by_name.setdefault(name, {})[text] = None
    for name, values in by_name.items():
        if _says(name, _SERVICE_WORDS) or len(values) <= _MOST_VALUES_OF_A_NAME:
            yield from ((name, it) for it in values if _is_credential(name, it))
