"""Fields: the typed, bounded param parameters that make up a page's state.

A field also reads and writes itself as text, for links, and names the control that shows it.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import param

from courtyard import checks

Options = Mapping[str, str]  # value -> label


class Tracked(param.Parameter):
    """A parameter that records each read, so that its page knows what to recompute.

    Replace the value to change it: a page notices by ==.
    """

    def __get__(self, page: Any, owner: Any = None) -> Any:
        value = param.Parameter.__get__(self, page, owner)  # a Number's own would cost twice this
        if page is not None:
            page._reads[self.name] = value
        return value


class Private(Tracked):
    """State that only the page itself sets and that the browser never sees, such as an upload."""


class Field(Tracked):
    """`label` names the control and `doc` explains it. `linked=False` keeps it out of links."""

    control = "text"
    label: str
    name: str

    def __init__(
        self, default: Any, label: str, doc: str = "", linked: bool = True, **typed: Any
    ) -> None:
        super().__init__(
            default=default, label=label, doc=doc, metadata={"linked": linked}, **typed
        )

    def __set__(self, page: Any, value: Any) -> None:
        trusted = page is None or page._is_unchecked
        super().__set__(page, value if trusted else self.checked(value, page))

    @property
    def linked(self) -> bool:
        return bool(self.metadata and self.metadata["linked"])

    def checked(self, value: Any, page: Any) -> Any:
        """A value from Python as the field holds it, or an InputError that says what is allowed."""
        return value

    def parse(self, text: str, page: Any) -> Any:
        """The value that `text` stands for, or an InputError that says what is allowed."""
        return self.checked(checks.parsed(text), page)

    def serialise(self, value: Any) -> str:
        return str(value)

    def spoken(self, value: Any, page: Any) -> str:
        """The value as its control shows it."""
        return self.serialise(value)

    def settled(self, value: Any, page: Any) -> Any:
        """`value`, or what replaces it now that the fields before this one have changed."""
        return value

    def offered(self, page: Any) -> list[Any]:
        """The values that its control offers without typing."""
        return [self.default]


class Switch(Field, param.Boolean):
    control = "switch"

    def parse(self, text: str, page: Any) -> bool:
        return checks.one_of(self.label, text, ("0", "1")) == "1"

    def serialise(self, value: bool) -> str:
        return str(int(value))

    def offered(self, page: Any) -> list[Any]:
        return [self.default, not self.default]


class Amount(Field, param.Number):
    """A number that can be typed and, if it has `stops`, slid."""

    __slots__ = ("stops", "unit")
    control = "number"
    bounds: tuple[float, float]

    def __init__(
        self,
        default: float,
        label: str,
        bounds: tuple[float, float],
        stops: Iterable[float] = (),
        unit: str = "",
        **options: Any,
    ) -> None:
        super().__init__(default, label, bounds=bounds, **options)
        self.unit = unit
        self.stops = list(dict.fromkeys(self.serialise(round(stop, 10)) for stop in stops))

    def checked(self, value: Any, page: Any) -> float:
        return checks.number(self.label, value, *self.bounds, self.unit)

    def serialise(self, value: float) -> str:
        return repr(float(value)).removesuffix(".0")

    def offered(self, page: Any) -> list[Any]:
        return sorted({self.default, *(self.parse(stop, page) for stop in self.stops)})


class IntegerField(Amount, param.Integer):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, step=1, **options)

    def checked(self, value: Any, page: Any) -> int:
        return checks.whole_number(self.label, value, *map(int, self.bounds))

    def serialise(self, value: float) -> str:
        return str(round(value))


class Seed(Field, param.Integer):
    """Any whole number."""

    control = "seed"

    def checked(self, value: Any, page: Any) -> int:
        return checks.seed(self.label, value)


class Choice(Field, param.Selector):
    """One of some options, which may depend on the fields declared before this one."""

    __slots__ = ("_options",)
    control = "choice"

    def __init__(
        self, default: Any, label: str, options: Options | Callable[[Any], Options], **more: Any
    ) -> None:
        known = {} if callable(options) else options
        first = known if default in known else {default: default, **known}
        super().__init__(default, label, objects=_by_label(first), **more)
        self._options = options

    def options(self, page: Any) -> Options:
        return self._options(page) if callable(self._options) else self._options

    def publish(self, page: Any) -> None:
        """List the present options as this page's `objects`, where Panel's widgets find them."""
        own, objects = page.param[self.name], _by_label(self.options(page))
        if own.names != objects:
            own.objects = objects

    def checked(self, value: Any, page: Any) -> Any:
        if value == self.default == "":
            return self.settled(value, page)
        return checks.one_of(self.label, value, list(self.options(page)))

    def parse(self, text: str, page: Any) -> Any:
        return self.checked(text, page)

    def spoken(self, value: Any, page: Any) -> str:
        return self.options(page).get(value, value)

    def settled(self, value: Any, page: Any) -> Any:
        options = self.options(page)
        return next((fit for fit in (value, self.default, *options) if fit in options), "")

    def offered(self, page: Any) -> list[Any]:
        return list(dict.fromkeys([self.settled(self.default, page), *self.options(page)]))

    def _validate(self, value: Any) -> None:
        """Left to `checked`, which sees the options as they are now and not as last published."""


class Tabs(Choice):
    """A choice among a few options that are all in view."""

    control = "tabs"


def doubling(low: float, high: float, per_doubling: int = 4) -> list[float]:
    """Stops for a slider on a log scale."""
    stops = [low]
    while stops[-1] < high * (1 - 1e-9):
        stops.append(min(high, low * 2 ** (len(stops) / per_doubling)))
    return stops


def _by_label(options: Options) -> dict[str, str]:
    return {label: value for value, label in options.items()}
