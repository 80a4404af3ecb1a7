"""The tokens that are still to be read, and the ways in which TeX takes arguments from them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symkernel import limits
from symkernel.errors import InputError, LimitError, abridged
from symkernel.tex.tokens import Token

# An expansion takes about as long as this many tokens do, even if it gives none.
_COST_OF_A_STEP = 10


class RunawayError(InputError):
    """An argument has no end. Its tokens are back in the input."""

    def __init__(self, token: Token, fault: str) -> None:
        super().__init__(f"{token.place}: {fault}. Check the braces and brackets from there on.")
        self.fault = fault


class Input:
    """The files being read, of which only the innermost gives tokens. No argument runs past one of the `stops`."""

    def __init__(self) -> None:
        self.stops: tuple[str, ...] = ()
        self._source: Iterator[Token] = iter(())
        self._pending: list[Token] = []
        self._outer: list[tuple[Iterator[Token], list[Token]]] = []
        self._work = self._work_at_last_read = 0

    def enter(self, source: Iterator[Token]) -> None:
        self._outer.append((self._source, self._pending))
        self._source, self._pending = source, []

    def leave(self) -> None:
        self._source, self._pending = self._outer.pop()

    def drop_rest(self) -> None:
        self._source, self._pending = iter(()), []

    def take(self) -> Token | None:
        if self._pending:
            return self._pending.pop()
        self._work_at_last_read = self._work
        return next(self._source, None)

    def put_back(self, tokens: Sequence[Token]) -> None:
        self._pending.extend(reversed(tokens))

    def charge(self, count: int, cause: Token) -> None:
        """Count the tokens that `cause` makes us read again, before they are made."""
        self._work += count + _COST_OF_A_STEP
        if self._work - self._work_at_last_read > limits.MACRO_TOKENS:
            raise LimitError(
                f"{cause.place}: {abridged(cause.text)} expands to more than {limits.MACRO_TOKENS:,} tokens. "
                "Check whether it is recursive: a macro must not use itself."
            )
        if self._work > limits.PAPER_TOKENS:
            what = f"{cause.place}: the number of tokens that the macros give"
            limits.require(self._work, limits.PAPER_TOKENS, what, "Proofread a chapter at a time.")

    def peek(self) -> str:
        """The text of the next token that is no space, or nothing at the end of the file."""
        spaces = []
        while (token := self.take()) and token.text == " ":
            spaces = [token]
        self.put_back([*spaces, token] if token else spaces)
        return token.text if token else ""

    def skip_spaces(self) -> None:
        self.peek()
        if self._pending and self._pending[-1].text == " ":
            self._pending.pop()

    def accept(self, text: str) -> bool:
        """Whether this token is next, in which case it is taken."""
        if self.peek() != text:
            return False
        self.skip_spaces()
        self.take()
        return True

    def single(self, owner: Token) -> Token:
        """The next token that is no space."""
        self.skip_spaces()
        if not self._pending or self._pending[-1].text in self.stops:
            raise RunawayError(owner, f"{owner.text} lacks an argument")
        return self._pending.pop()

    def argument(self, owner: Token) -> list[Token]:
        """One token, or what is inside one pair of braces."""
        if self.peek() == "}":
            raise RunawayError(owner, f"{owner.text} lacks an argument")
        first = self.single(owner)
        if first.text != "{":
            return [first]
        return self._balanced(("}",), first, f"a brace after {owner.text} is never closed")

    def optional(self, owner: Token, opening: str = "[", closing: str = "]") -> list[Token] | None:
        return self.until((closing,), owner) if self.accept(opening) else None

    def until(self, delimiter: tuple[str, ...], owner: Token) -> list[Token]:
        """What stands before the delimiter, which is taken too. As in TeX, braces around all of it are dropped."""
        tokens = self._balanced(delimiter, owner, f"the argument of {owner.text} lacks its {''.join(delimiter)}")
        depth = 0
        for count, token in enumerate(tokens, 1):
            depth += (token.text == "{") - (token.text == "}")
            if depth == 0:
                return tokens[1:-1] if 1 < count == len(tokens) else tokens
        return tokens

    def _balanced(self, delimiter: tuple[str, ...], start: Token, fault: str) -> list[Token]:
        tokens: list[Token] = []
        depth, size = 0, len(delimiter)
        while token := self.take():
            tokens.append(token)
            text = token.text
            if depth == 0 and text == delimiter[-1] and tuple(last.text for last in tokens[-size:]) == delimiter:
                return tokens[:-size]
            depth += (text == "{") - (text == "}")
            if depth < 0 or text in self.stops:
                break
        # The rest of a long file may be here, which is no sign of recursion.
        self._work += len(tokens)
        self._work_at_last_read += len(tokens)
        self.charge(0, start)
        self.put_back(tokens)
        raise RunawayError(start, fault)
