"""The migrations of a class's record, which lecturers' browsers keep from release to release."""

import contextlib
import json
from pathlib import Path
from typing import Any

# What each question's key stood for in version 0.2.0, and the key that took its place.
_QUESTIONS_0_2 = json.loads(Path(__file__).with_name("questions_0_2.json").read_bytes())


def upgraded(record: Any) -> Any:
    """A round's record in today's format. A damaged one is left for its reader to refuse."""
    match record:
        case {"key": str(key), "votes": list(votes)} if "closed" not in record:
            # Versions 0.2.0 and 0.3.0 kept neither when a vote closed, nor who had seen it.
            record = {**record, "closed": [0] * len(votes), "awaited": []}
            if "question" not in record:  # version 0.2.0 kept only the key
                record |= _QUESTIONS_0_2.get(key, {})
    match record:
        case {"key": "game", "votes": [dict(ballots)]}:
            # Versions 0.2.0 and 0.3.0 began a game's moves with "C", or left them empty.
            moves = {voter: str(text).removeprefix("C ") for voter, text in ballots.items() if text}
            return {**record, "votes": [moves]}
        case {"question": {"choices": dict(choices), **question}}:
            # A browser moved the whole numbers in this dict to its front. Numbers always ascended.
            values = list(choices)
            with contextlib.suppress(ValueError):
                values = sorted(values, key=float)
            labels = [choices[value] for value in values]
            return {**record, "question": question | {"values": values, "labels": labels}}
    return record
