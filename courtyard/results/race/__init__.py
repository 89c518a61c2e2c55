"""Which policy is best? A reading of their trials that may be repeated after each.

`reading` turns a table into a `Log`, and is the only code that reads one. `order` refuses a log
that was rearranged, `result` runs the race on it, and `words` gives the advice.
"""

from courtyard.results.race.api import compare
from courtyard.results.race.comparison import Comparison
from courtyard.results.race.log import Log, Trial
from courtyard.results.race.reading import parse_range, read_log

__all__ = ["Comparison", "Log", "Trial", "compare", "parse_range", "read_log"]
