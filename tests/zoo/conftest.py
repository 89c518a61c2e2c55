import pytest

from courtyard import cache
from zoo import ridge


@pytest.fixture
def asked(monkeypatch):
    """From an empty cache on, how many candidates each call has had a model imagine."""
    cache.clear()
    asked, imagine = [], ridge.imagine_alike

    def counting(models, states, nudges):
        asked.extend([len(nudges)] * len(models))
        return imagine(models, states, nudges)

    monkeypatch.setattr(ridge, "imagine_alike", counting)
    return asked
