"""A page: fields that hold its state, and parts that turn the state into what is shown."""

import contextlib
import functools
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

import param
from markupsafe import Markup

from app.views import text
from app.views.fields import Choice, Field, Private, Tracked
from app.views.frames import Download, Frame
from app.views.sides import Side
from courtyard.checks import InputError

_Value = TypeVar("_Value")
_Action = TypeVar("_Action", bound=Callable[..., Download | None])


@dataclass(frozen=True, eq=False)
class Upload:
    """A visitor's file. It lives in their visit's memory and nowhere else."""

    name: str
    content: bytes


class derived(Generic[_Value]):
    """A property that is worked out again only when a field that it read has changed."""

    def __init__(self, compute: Callable[[Any], _Value]) -> None:
        self._compute = compute

    def __get__(self, page: Any, owner: type) -> _Value:
        if page is None:
            return self  # type: ignore[return-value]
        outer, page._reads = page._reads, {}
        try:
            reads, value = page._memos.get(self, (None, None))
            if reads is None or _has_changed(page, reads):
                page._reads = reads = {}
                value = self._compute(page)
                page._memos[self] = reads, value
        finally:
            outer.update(page._reads)
            page._reads = outer
        return value


def _has_changed(page: Any, reads: dict[str, Any]) -> bool:
    for name, old in reads.items():  # a page's hottest loop, which `any` would slow
        if (new := getattr(page, name)) is not old and new != old:
            return True
    return False


class summary(derived[_Value]):
    """A cheap value that many states share. What reads it is redone only when it has changed."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, page: Any, owner: type) -> _Value:
        if page is None:
            return self  # type: ignore[return-value]
        outer, page._reads = page._reads, {}
        try:
            outer[self._name] = value = super().__get__(page, owner)
        finally:
            page._reads = outer
        return value


class part(derived[Frame]):
    """A derived frame. The browser is sent whatever in it has changed."""


class sided(part):
    """A part that is worked out for each side apart, so that choosing A costs nothing for B.

    The method is given the name of a side's model. It returns names that hold no side.
    """

    def __init__(self, compute: Callable[[Any, str], Frame]) -> None:
        def for_side(side: Side, page: Any) -> Frame:
            return compute(page, getattr(page, side))

        self.halves = {side: derived(functools.partial(for_side, side)) for side in Side}
        super().__init__(self._both)

    def _both(self, page: Any) -> Frame:
        return {
            side.target(name): content
            for side, half in self.halves.items()
            for name, content in half.__get__(page, type(page)).items()
        }


def action(method: _Action) -> _Action:
    """Let the browser call this method, with a `str` or an `Upload`, as its one parameter is
    annotated. It may return a Download."""
    takes_file = Upload in method.__annotations__.values()
    method.takes = Upload if takes_file else str  # type: ignore[attr-defined]
    return method


class Page(param.Parameterized):
    """Each subclass in `app.pages` that has a `key` is a page, with its text in lesson/<key>.md."""

    key: ClassVar[str]
    title: ClassVar[str]
    order: ClassVar[int]  # its place in the menu
    section: ClassVar[str] = "Lesson"  # the main path; or "Side trips", "Lab" or "Tools"
    minutes: ClassVar[int] = 0  # to read it with its folds closed; 0 for what is not read through
    description: ClassVar[str] = ""  # one sentence for previews of its link, with no spoiler
    needs_server: ClassVar[bool] = False
    from_upload: ClassVar[tuple[str, ...]] = ()  # linked fields that may name what is in an upload
    # Setting a field to one of these values also sets the fields listed under it.
    presets: ClassVar[Mapping[str, Mapping[str, Mapping[str, str]]]] = {}

    def __init__(self) -> None:
        self._is_unchecked = False
        self._reads: dict[str, Any] = {}
        self._memos: dict[derived[Any], tuple[dict[str, Any], Any]] = {}
        super().__init__()

    @classmethod
    @functools.cache
    def fields(cls) -> dict[str, Field]:
        return cls._members(Field)

    @classmethod
    @functools.cache
    def parts(cls) -> list[str]:
        return list(cls._members(part))

    def state(self) -> dict[str, str]:
        return {name: field.serialise(getattr(self, name)) for name, field in self.fields().items()}

    @classmethod
    @functools.cache
    def default_state(cls) -> dict[str, str]:
        return {name: field.serialise(field.default) for name, field in cls.fields().items()}

    def private_state(self) -> dict[str, Any]:
        """What the page holds beside its fields, such as an upload."""
        return {
            name: value
            for name, parameter in self._tracked().items()
            if isinstance(parameter, Private)
            and (value := getattr(self, name)) is not parameter.default
        }

    @property
    def is_public(self) -> bool:
        """Whether all that it shows follows from its fields."""
        return not self.private_state()

    def reset(self) -> None:
        """Go back to the defaults, which the next `read` settles."""
        self.restore({name: field.default for name, field in self.fields().items()})

    def snapshot(self) -> dict[str, Any]:
        """The value of every field and every private."""
        return {name: getattr(self, name) for name in self._tracked()}

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        with self.unchecked():
            self.param.update(**snapshot)

    def close(self) -> None:
        self.restore({name: each.default for name, each in self._tracked().items()})
        self._memos.clear()
        self._reads.clear()

    def read(self, changes: Mapping[str, str]) -> list[str]:
        """Change fields from their text. A bad value stops no other, and gets a returned note."""
        notes = []
        for name, field in self.fields().items():
            value = field.settled(getattr(self, name), self)
            if name in changes:
                try:
                    value = field.parse(str(changes[name]), self)
                except InputError as problem:
                    instead = field.spoken(value, self)[:40] or "none"
                    notes.append(f"{problem}. Using {instead} instead")
            if value != getattr(self, name):
                with self.unchecked():
                    setattr(self, name, value)
            if isinstance(field, Choice):
                field.publish(self)
        return notes

    def act(self, name: str, argument: str | Upload) -> Download | None:
        method = getattr(type(self), name, None)
        if not isinstance(argument, getattr(method, "takes", ())):
            raise InputError("this page cannot do that")
        result = getattr(self, name)(argument)
        self.read({})  # the action may have changed what a choice can be
        return result

    def fields_read_by(self, part: derived[Frame]) -> tuple[Frame, list[str]]:
        """A part's frame, and the fields that it depends on in the present state."""
        self._reads = {}
        frame, fields = part.__get__(self, type(self)), self.fields()
        names = list(self._reads)
        for read in names:  # the list grows by what each summary read
            if read not in fields:
                names += self._memos[getattr(type(self), read)][0]
        return frame, [read for read in names if read in fields]

    def offline(self) -> dict[str, Sequence[Any]]:
        """The values that each field can take in an exported file."""
        return {name: field.offered(self) for name, field in self.fields().items()}

    def turning_points(self, part: str, field: str) -> Container[Any] | None:
        """The only values at which a rising field changes this part, if known: an export skips
        the rest."""
        return None

    @classmethod
    def prepare(cls) -> None:
        """Do the slow work that all visitors share, ahead of the first."""
        page = cls()
        page.read({})
        page.body()
        for name in cls.parts():
            getattr(page, name)

    def facts(self) -> Mapping[str, Any]:
        """The computed values that the page's fixed text quotes."""
        return {}

    def body(self) -> Markup:
        return text.render(self.key, page=self, **self.facts())

    def passage(self, macro: str, *arguments: Any, **named: Any) -> Markup:
        """A passage of the page's text that changes with the state."""
        return text.macro(self.key, macro)(*arguments, **named)

    def control(self, name: str) -> Markup:
        return text.control(self, name, self.fields()[name])

    @contextlib.contextmanager
    def unchecked(self) -> Iterator[None]:
        """Set fields without checking them, to values that they once parsed or offered. A choice
        may then hold a value that is no longer among its options."""
        outer, self._is_unchecked = self._is_unchecked, True
        try:
            yield
        finally:
            self._is_unchecked = outer

    @classmethod
    @functools.cache
    def _tracked(cls) -> dict[str, Tracked]:
        return cls._members(Tracked)

    @classmethod
    def _members(cls, kind: type) -> dict[str, Any]:
        """In the order of declaration, base classes first."""
        members: dict[str, Any] = {}
        for owner in reversed(cls.__mro__):
            members |= vars(owner)
        return {name: member for name, member in members.items() if isinstance(member, kind)}
