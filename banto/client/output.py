"""Printing other people's text, which must not be able to steer the terminal."""

import json
import re
import sys

CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    return CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


def say(text: str) -> None:
    print(plain(text), flush=True)


def warn(text: str) -> None:
    print(plain(text), file=sys.stderr, flush=True)


def result(data: object, text: str, *, as_json: bool) -> None:
    if as_json:
        print(json.dumps(data, indent=2))
    elif text:
        say(text)
