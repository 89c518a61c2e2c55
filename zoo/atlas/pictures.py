"""Pictures of the yard under a wandering glare, and the exams for a code of them (rows 1 and 2)."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from courtyard.arrays import Floats
from courtyard.world.goals import SERIES_GOAL
from courtyard.world.physics import CURTAIN, HEIGHT, trajectory
from courtyard.world.streams import Stream
from zoo.atlas.regression import ridge, with_constant
from zoo.experiments import once

ROWS, COLUMNS, PIXELS_PER_METRE = 15, 24, 3
CLIPS, CODE_SIZE, COMPONENTS = 200, 12, 32
NUISANCE = 1.5
_X, _Y = np.meshgrid(
    (np.arange(COLUMNS) + 0.5) / PIXELS_PER_METRE,
    HEIGHT - (np.arange(ROWS) + 0.5) / PIXELS_PER_METRE,
)


@dataclass(frozen=True, eq=False)
class Clips:
    """Of each clip's middle moment: what a code reads, and what it is examined on."""

    balls: Floats  # [clip, xy]
    pictures: Floats  # [clip, pixel], row by row from the top
    components: Floats  # [clip, component], the leading first
    whitened: Floats  # [clip, component]


@dataclass(frozen=True, eq=False)
class Footage:
    training: Clips
    test: Clips
    # Second moments of the whitened coordinates, over consecutive training pictures.
    same_moment: Floats
    next_moment: Floats


@dataclass(frozen=True, eq=False)
class Code:
    """The numbers [clip, CODE_SIZE] that stand for the training and the test pictures."""

    training: Floats
    test: Floats

    @classmethod
    def of(cls, encoder: Floats) -> "Code":
        """The code that `encoder` [number, component] makes of whitened coordinates."""
        return cls(footage().training.whitened @ encoder.T, footage().test.whitened @ encoder.T)

    def rebuild(self) -> Floats:
        """The test pictures, as well as a linear map of the code can draw them."""
        centre, spread = self.training.mean(axis=0), self.training.std(axis=0)
        known, asked = (with_constant((z - centre) / spread) for z in (self.training, self.test))
        return asked @ ridge(known, footage().training.pictures)

    def rebuilt(self) -> float:
        """The share of the test pictures' variance that `rebuild` explains."""
        truth = footage().test.pictures
        return max(0.0, 1 - np.mean((self.rebuild() - truth) ** 2) / truth.var(axis=0).mean())

    def locate(self) -> Floats:
        """Where the ball is in each test picture, going by the ten nearest codes under noise."""
        known = self.training + 0.05 * Stream(11).normal(*self.training.shape)
        asked = self.test + 0.05 * Stream(12).normal(*self.test.shape)
        nearest = np.argsort(cdist(asked, known))[:, :10]
        return footage().training.balls[nearest].mean(axis=1)

    def probe(self) -> float:
        """The squared correlation of `locate` with the truth, averaged over x and y."""
        axes = zip(self.locate().T, footage().test.balls.T, strict=True)
        return float(np.mean([np.corrcoef(answer, truth)[0, 1] ** 2 for answer, truth in axes]))

    def rank(self) -> float:
        """How many directions the code really uses."""
        covariance = np.cov(self.training.T)
        return float(np.trace(covariance) ** 2 / np.sum(covariance**2))


@once
def footage() -> Footage:
    (training_balls, training), (test_balls, test) = film(seed=1), film(seed=2)
    centre = training[:, 1].mean(axis=0)
    axes = leading_axes(np.cov(training[:, 1].T), COMPONENTS)
    components = (training - centre) @ axes
    now, then = (
        components[:, moments].reshape(-1, COMPONENTS) for moments in ([0, 1, 1, 2], [1, 0, 2, 1])
    )
    variances, directions = np.linalg.eigh(now.T @ now / len(now))
    whiten = directions / np.sqrt(variances) @ directions.T
    now, then = now @ whiten, then @ whiten

    def clips(balls: Floats, pictures: Floats) -> Clips:
        leading = (pictures[:, 1] - centre) @ axes
        return Clips(balls[:, 1], pictures[:, 1].copy(), leading, leading @ whiten)

    return Footage(
        clips(training_balls, training),
        clips(test_balls, test),
        same_moment=now.T @ now / len(now),
        next_moment=then.T @ now / len(now),
    )


def leading_axes(symmetric: Floats, count: int) -> Floats:
    """Eigenvectors as columns, by the magnitude of their eigenvalues, largest entries positive."""
    values, vectors = np.linalg.eigh(symmetric)
    axes = vectors[:, np.argsort(-abs(values))[:count]]
    return axes * np.sign(axes[abs(axes).argmax(axis=0), np.arange(count)])


def film(seed: int) -> tuple[Floats, Floats]:
    """Clips of three moments: the balls [clip, moment, xy] and pictures [clip, moment, pixel]."""
    stream = Stream(seed)
    paths: list[Floats] = []
    lights: list[Floats] = []
    while len(paths) < CLIPS:
        x, y, speed, heading = (0.35, 0.35, 0.5, 0) + stream.uniform(4) * (7.3, 4.3, 2.5, 2 * np.pi)
        path = trajectory([x, y, speed * np.cos(heading), speed * np.sin(heading)], 2)[:, :2]
        if not _curtained(path[:, 0]).any():
            stream.uniform(1)  # the published figures were made with one spare draw here
            paths.append(path)
            lights.append(stream.rows("un", 3))
    balls, (place, flicker) = np.array(paths), np.moveaxis(np.array(lights), -1, 0)
    return balls, paint(balls, 0.5 + 7 * place, 1 + 0.1 * NUISANCE * flicker)


def paint(balls: Floats, glare: Floats, gain: Floats) -> Floats:
    """Pictures [..., pixel] of balls [..., xy], with a band of glare at x = `glare` [...]."""
    x, y = _X.ravel(), _Y.ravel()
    floor = (0.18 + 0.12 * SERIES_GOAL.hit(np.c_[x, y])) * np.where(_curtained(x), 0.55, 1)
    ball = 0.8 * _bell(np.hypot(x - balls[..., :1], y - balls[..., 1:]), 1.5 / PIXELS_PER_METRE)
    band = 0.8 * NUISANCE * _bell(x - glare[..., None], 0.4)
    return gain[..., None] * (floor + ball + band)


def _bell(distance: Floats, width: float) -> Floats:
    return np.exp(-0.5 * (distance / width) ** 2)


def _curtained(x: Floats) -> np.ndarray:
    return (x > CURTAIN[0]) & (x < CURTAIN[1])
