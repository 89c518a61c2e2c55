"""The migrations of tallies from version 0.2.0, which raced two policies and always had a limit."""

from collections.abc import Mapping

from app.pages.tools.tally_fields import deal_of, new_deal
from courtyard.results.race import Log
from courtyard.results.tables import label

_USUAL_LIMIT = "100"  # which its links and files leave out


def upgraded_link(fields: Mapping[str, str]) -> dict[str, str]:
    """It called the policies `first` and `second`, and had `started` in place of a deal."""
    if not any(fields.get(name) for name in ("first", "second", "started", "taps")):
        return dict(fields)
    names = [label(fields.get(key, "")) or own for key, own in (("first", "A"), ("second", "B"))]
    if names[0].casefold() == names[1].casefold():
        names = [f"{names[0]} (A)", f"{names[1]} (B)"]
    new = {**fields, "policies": "\n".join(names), "limit": fields.get("limit") or _USUAL_LIMIT}
    if fields.get("taps"):
        new["deal"] = deal_of(fields)
    elif fields.get("started") == "1":
        new["deal"] = new_deal()
    return new


def implied_limit(log: Log) -> str:
    """For a file that states no rules: the usual limit, if that version could have saved it."""
    return _USUAL_LIMIT if len(log.policies) == 2 and not log.tasks and not log.rules.range else ""
