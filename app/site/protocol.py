"""What a browser may ask. Nothing of a message is trusted until it has been through here.

A message stops the event loop for as long as it takes to unpack, so a large file comes in several:
{"announce": its size}, then each {"chunk": base64}, and last the action, with the rest of the file.
"""

import base64
import json
from dataclasses import dataclass
from typing import Any

from app.views.page import Upload
from courtyard.checks import InputError

MOST_MESSAGE_BYTES = 2 * 2**20  # the socket closes past this
MOST_CHARACTERS = 200_000  # of everything but a file
_MALFORMED = "the server could not read this request. Reload the page"


@dataclass(frozen=True)
class Request:
    page: str
    open: bool  # start from the page's defaults, and send all of it
    set: dict[str, str]  # the text of fields to change
    act: tuple[str, str | Upload] | None  # an action's name and its argument
    qr: str | None  # a link to draw as a QR code
    announce: int | None  # the size of a file that is to come
    chunk: bytes | None

    @classmethod
    def of(cls, message: dict[str, Any]) -> "Request":
        changes = _typed(dict, message.get("set", {}))
        request = cls(
            page=_typed(str, message.get("page")),
            open=bool(message.get("open")),
            set={name: str(_typed(str | int | float, text)) for name, text in changes.items()},
            act=_action(message["act"]) if "act" in message else None,
            qr=_typed(str, message["qr"]) if "qr" in message else None,
            announce=_typed(int, message["announce"]) if "announce" in message else None,
            chunk=_decoded(message["chunk"]) if "chunk" in message else None,
        )
        texts = [*request.set, *request.set.values(), *(request.act or ()), request.qr]
        if sum(len(text) for text in texts if isinstance(text, str)) > MOST_CHARACTERS:
            raise InputError(f"a request may hold {MOST_CHARACTERS:,} characters at most")
        return request


def parsed(text: str | bytes) -> dict[str, Any]:
    """The message in `text`, or else an empty one, which `Request.of` refuses."""
    try:
        message = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return message if isinstance(message, dict) else {}


def sentence(note: str) -> str:
    """An error's message, as the browser shows it."""
    text = note.rstrip(".")
    return f"{text[:1].upper()}{text[1:]}."


def _action(pair: object) -> tuple[str, str | Upload]:
    match pair:
        case [str(name), str() | int() | float() as argument]:
            return name, str(argument)
        case [str(name), {"name": str(file), "content": str(content)}]:
            return name, Upload(file[:255], _decoded(content))
    raise InputError(_MALFORMED)


def _decoded(text: object) -> bytes:
    try:
        return base64.b64decode(_typed(str, text))
    except ValueError:
        raise InputError(_MALFORMED) from None


def _typed(kind: Any, value: object) -> Any:
    if not isinstance(value, kind):
        raise InputError(_MALFORMED)
    return value
