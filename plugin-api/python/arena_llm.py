"""Plays a language model at an OpenAI-compatible service as a bot: `llm:model=NAME,url=URL`."""

from __future__ import annotations

import codecs
import contextlib
import email.utils
import functools
import ipaddress
import math
import os
import re
import sys
import time
import urllib.parse
from dataclasses import dataclass
from typing import Any

import arena_bot
from arena_bot import Illegal, Param, Refusal, Unavailable

USUAL_VARIABLE = "OPENAI_API_KEY"
NO_KEY = "none"
"""The package needs a key, also for a local server that wants none."""

TASK = "You are playing a game, and are to get the highest payoff that you can."
FORM = (
    "You may reason first. The last line of your reply must be one legal action, written as above, "
    "with nothing else on that line."
)
AGAIN = "Reply with one of your legal actions alone, and no other word:"
PLACEHOLDER = re.compile(r"\{(rules|history|position|actions|briefing)\}", re.IGNORECASE)

# Only for a forecast, and for a service that does not count.
CHARACTERS_IN_TOKEN = 3.5
LIKELY_REPLY_TOKENS = 200

PASSING_STATUSES = (408, 409, 425, 429)
"""Beside those from 500 on, the errors that a later call may not meet."""

LASTING_CAUSES = {
    401: "the key is wrong or missing; `key-variable` names the variable that holds it",
    402: "the account is empty",
    403: "the key may not do this",
    404: "the address or the model is unknown",
}

ENVIRONMENT = dict(os.environ)


@dataclass
class Reply:
    text: str
    reasoning: str
    is_cut_short: bool


@functools.cache
def package() -> Any:
    """The user's `openai`, out of reach of any setting that would send more, or send elsewhere."""
    for name in [name for name in os.environ if name.upper().startswith("OPENAI_")]:
        del os.environ[name]
    os.environ.update(no_proxy="*", NO_PROXY="*")
    try:
        import openai
    except ModuleNotFoundError as error:
        how = "install it with `pip install openai`, or name another Python in ARENA_PYTHON"
        raise Refusal(f"{sys.executable} has no {error.name}; {how}") from None
    if not hasattr(openai, "DefaultHttpxClient"):
        raise Refusal(f"the openai of {sys.executable} is too old; use `pip install -U openai`")
    return openai


@functools.cache
def connections() -> Any:
    """They follow no redirect. None is opened before the first call."""
    return package().DefaultHttpxClient(follow_redirects=False)


def client(url: str, key: str) -> Any:
    return package().OpenAI(base_url=url, api_key=key, max_retries=0, http_client=connections())


def address(url: str) -> urllib.parse.SplitResult:
    with contextlib.suppress(ValueError):
        parts = urllib.parse.urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts
    raise Refusal(f"`url` must be an address such as http://127.0.0.1:8080/v1, not `{url}`")


def gets_usual_key(url: urllib.parse.SplitResult) -> bool:
    """That key is OpenAI's, so only OpenAI and this machine get it unless the user names it."""
    host = url.hostname or ""
    with contextlib.suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost" or (url.scheme == "https" and f".{host}".endswith(".api.openai.com"))


def key_for(url: urllib.parse.SplitResult, variable: str | None) -> str:
    if variable is None and not gets_usual_key(url):
        return NO_KEY
    key = ENVIRONMENT.get(variable or USUAL_VARIABLE, "").strip()
    if variable is not None and not key:
        raise Refusal("`key-variable` must name an environment variable that is set")
    if not (key.isascii() and key.isprintable()):
        raise Refusal(f"{variable or USUAL_VARIABLE} has characters that no key has")
    return key or NO_KEY


def read_prompt(file: bytes) -> str:
    is_wide = file.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = file.decode("utf-16" if is_wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        raise Refusal(f"`prompt`: byte {error.start + 1} is no text; save it as UTF-8") from None
    if "\0" in text:
        raise Refusal("`prompt`: it has zero bytes; save it as UTF-8")
    return "\n".join(text.splitlines()).strip()


def compose(own: str, briefing: arena_bot.Briefing) -> str:
    """The user's `own` words are the whole prompt if they say where the briefing goes."""
    if not PLACEHOLDER.search(own):
        return f"{own or TASK}\n\n{briefing}\n\n{FORM}"
    parts = {**vars(briefing), "briefing": str(briefing)}
    return PLACEHOLDER.sub(lambda found: parts[found[1].lower()], own)


def spellings(reply: str) -> list[str]:
    """Its last line as it is, and without Markdown, quotation marks or a full stop around it."""
    lines = [line.strip() for line in reply.splitlines() if line.strip() not in ("", "```")]
    line = lines[-1] if lines else ""
    return [line, line.removesuffix(".").strip("*_`\"'“” ").removesuffix(".")]


def tokens_in(text: str) -> int:
    return math.ceil(len(text) / CHARACTERS_IN_TOKEN)


def retry_after(headers: Any) -> float | None:
    """In seconds. The standard header may also give a date."""
    for name, unit in ("retry-after-ms", 0.001), ("retry-after", 1.0):
        with contextlib.suppress(KeyError, ValueError):
            return float(headers[name]) * unit
    date = email.utils.parsedate_tz(headers.get("retry-after", ""))
    return email.utils.mktime_tz(date) - time.time() if date else None


def unavailable(error: Any) -> Unavailable:
    """What an answer with an error's status means for the match."""
    status, body = error.status_code, error.body
    said = " ".join(
        str(body.get("message", body) if isinstance(body, dict) else body or "").split()
    )
    if "insufficient_quota" in (error.code, error.type):
        cause = LASTING_CAUSES[402]
    elif status in PASSING_STATUSES or status >= 500:
        reason = f"it is {'rate-limited' if status == 429 else 'failing'} ({status}: {said})"
        return Unavailable(reason, retry_after(error.response.headers))
    elif status < 400:
        cause = "it points to another address, which is not followed"
    else:
        cause = LASTING_CAUSES.get(status, "it refuses the request")
    return Unavailable(f"{cause} ({status}: {said})", lasting=True)


def optional(kind: Any) -> Any:
    param = Param(kind)
    param.declared["optional"] = True
    return param


class Bridge(arena_bot.RemoteBot):
    """Each move is a conversation of its own, so nothing need be recalled after an interrupt."""

    briefed = True
    setup_chance = False

    model = Param(str)
    url = Param(str)
    temperature = optional(float)
    tokens = Param(int)
    retries = Param(int)
    prompt = optional(bytes)
    vars()["key-variable"] = optional(str)

    def __init__(self, setup: arena_bot.Setup) -> None:
        self.service = self.url.strip().rstrip("/").removesuffix("/chat/completions")
        self.key = key_for(address(self.service), getattr(self, "key-variable"))
        self.own_words = read_prompt(self.prompt or b"")
        self.client = client(self.service, self.key)
        self.length_field = "max_tokens"
        # Those of the present move, which an outage must not make it pay for again.
        self.messages: list[dict[str, str]] = []
        self.notes: list[str] = []

    def act(self, view: arena_bot.View, legal: arena_bot.Legal) -> arena_bot.Move:
        self.add_amounts(calls=0, input_tokens=0, output_tokens=0, illegal_first=0)
        if self.is_forced(legal):
            return legal[0]
        if not self.messages:
            self.messages = [{"role": "user", "content": compose(self.own_words, self.briefing())}]
            self.notes = []
        try:
            move = self.converse()
        finally:
            self.add_note(self.hidden("\n\n".join(filter(None, self.notes))))
        self.messages = []
        return move

    def estimate(self, view: arena_bot.View, legal: arena_bot.Legal) -> dict[str, float]:
        calls, prompt = 1 - self.is_forced(legal), compose(self.own_words, self.briefing())
        likely = calls * min(self.tokens, LIKELY_REPLY_TOKENS)
        self.add_amounts(calls=calls, input_tokens=calls * tokens_in(prompt), output_tokens=likely)
        calls *= 1 + self.retries
        # Each further try reads all the earlier replies.
        read = calls * tokens_in(prompt) + calls * (calls - 1) // 2 * self.tokens
        return {"calls": calls, "input_tokens": read, "output_tokens": calls * self.tokens}

    def is_forced(self, legal: arena_bot.Legal) -> bool:
        return isinstance(legal, list) and len(legal) == 1

    def converse(self) -> arena_bot.Move:
        while True:
            reply, earlier = self.ask(), len(self.messages) // 2
            self.notes += [reply.reasoning, reply.text]
            try:
                return self.read(reply)
            except Illegal as why:
                self.add_amounts(illegal_first=earlier == 0)
                self.notes.append(f"[Not accepted: {why}.]")
                if earlier == self.retries:
                    tries = f" in {earlier + 1} tries" if earlier else ""
                    raise Illegal(self.hidden(f"the model gave no move{tries}: {why}")) from None
                complaint = f"That was not accepted: {why}.\n\n{AGAIN}\n{self.briefing().actions}"
                self.messages.append({"role": "assistant", "content": reply.text or "(nothing)"})
                self.messages.append({"role": "user", "content": complaint})

    def read(self, reply: Reply) -> arena_bot.Move:
        # What is left of `bet 100` may be `bet 10`.
        if reply.is_cut_short:
            self.add_amounts(cut_short=1)
            raise Illegal(f"the reply was cut short, and may have only {self.tokens} tokens")
        exact, plain = spellings(reply.text)
        if not exact:
            raise Illegal("the reply is empty")
        with contextlib.suppress(Illegal):
            return self.read_move(exact)
        return self.read_move(plain)

    def ask(self) -> Reply:
        answer = self.call()
        try:
            choice = answer["choices"][0]
            message = choice["message"]
            text = message.get("content") or message.get("refusal") or ""
            reasoning = message.get("reasoning_content") or message.get("reasoning") or ""
            if isinstance(text, list):
                text = "".join(part["text"] for part in text if part["type"] == "text")
            text, reasoning = (it.encode(errors="replace").decode() for it in (text, reasoning))
        except (AttributeError, LookupError, TypeError):
            if isinstance(answer, dict) and answer.get("usage"):
                self.count(answer["usage"], "")
            raise Unavailable(
                self.hidden(f"its answer is no completion: {answer!r:.200}")
            ) from None
        self.count(answer.get("usage"), reasoning + text)
        # A service that breaks off for a reason of its own is no fault of the model's.
        if choice.get("finish_reason") in ("error", "abort", "insufficient_system_resource"):
            raise Unavailable(f"it broke off its reply ({choice['finish_reason']})")
        return Reply(text.strip(), reasoning.strip(), choice.get("finish_reason") == "length")

    def call(self) -> Any:
        """Returns the service's JSON."""
        openai, options = package(), {self.length_field: self.tokens}
        if self.temperature is not None:
            options["temperature"] = self.temperature
        timeout = openai.Timeout(0.9 * self.time_left(), connect=10)
        try:
            create = self.client.chat.completions.with_raw_response.create
            raw = create(model=self.model, messages=self.messages, timeout=timeout, **options)
            return raw.http_response.json()
        except openai.APIStatusError as error:
            # OpenAI's reasoning models take only the newer name, which other services may ignore.
            if (error.code, error.param) == ("unsupported_parameter", "max_tokens"):
                self.length_field, was = "max_completion_tokens", self.length_field
                if was != self.length_field:
                    return self.call()
            why = unavailable(error)
            raise Unavailable(self.hidden(str(why)), why.retry_after, why.lasting) from None
        except openai.APIConnectionError as error:
            raise Unavailable(self.hidden(f"no answer came ({error.__cause__ or error})")) from None
        except (ValueError, RecursionError):
            raise Unavailable("its answer is no JSON") from None

    def count(self, usage: Any, written: str) -> None:
        """A budget must also stop a service that reports no tokens, so those are then guessed."""
        usage = usage if isinstance(usage, dict) else {}
        counts = [
            usage.get(name) for name in ("prompt_tokens", "completion_tokens", "total_tokens")
        ]
        read, wrote, total = (it if type(it) is int and 0 <= it < 1e12 else None for it in counts)
        if read is None or wrote is None:
            read, wrote = (
                tokens_in("".join(it["content"] for it in self.messages)),
                tokens_in(written),
            )
            self.add_amounts(unmetered=1)
        # Some services count the reasoning only in the total.
        self.add_amounts(calls=1, input_tokens=read, output_tokens=max(wrote, (total or 0) - read))

    def hidden(self, text: str) -> str:
        """A service may repeat the key, and its variable's name need not show that it is one."""
        return text.replace(self.key, "***") if len(self.key) >= 8 else text


def import_once() -> None:
    """Does the slow imports in the set-up, so that every match's fork has them."""
    # A newer package is the same bot, whose matches must not be paid for again.
    arena_bot._files = None
    # A refusal is raised again as a match begins.
    with contextlib.suppress(Refusal):
        client("http://127.0.0.1", NO_KEY).chat.completions.with_raw_response  # noqa: B018


import_once()
arena_bot.run(Bridge)
