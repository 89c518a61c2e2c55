import pytest

from courtyard import cache
from zoo import ridge


@pytest.fixture
def asked(monkeypatch):
    """From an empty cache on, how many candidates each call has had a model imagine."""
    cache.clear()
    asked, imagine = [], ridge.RidgeEnsemble.imagine
    monkeypatch.setattr(
        ridge.RidgeEnsemble,
        "imagine",
        lambda model, states, nudges: asked.append(len(nudges)) or imagine(model, states, nudges),
    )
    return asked
