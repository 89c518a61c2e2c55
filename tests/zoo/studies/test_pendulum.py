import runpy
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from scipy.stats import kendalltau

from zoo.studies import pendulum
from zoo.studies.pendulum import EXAMS, MODELS, SOURCES, Model


@pytest.fixture
def real():
    environment = gymnasium.make("Pendulum-v1").unwrapped
    environment.reset(seed=0)
    return environment


def test_a_step_and_its_reward_are_gymnasiums(real):
    random = np.random.default_rng(0)
    states = random.uniform((-20, -8), (20, 8), (2000, 2)).T
    torques = random.uniform(-2, 2, 2000)
    after, rewards = pendulum.step(states, torques), pendulum.reward(states, torques)
    assert (abs(after[1]) == 8).any()  # the limit on speed is met
    for state, torque, expected, reward in zip(states.T, torques, after.T, rewards, strict=True):
        real.state = state
        assert real.step([torque])[1] == pytest.approx(reward, abs=1e-12)
        assert real.state == pytest.approx(expected, abs=1e-12)


def test_the_torques_and_the_starts_are_gymnasiums(real):
    assert real.action_space.high == pendulum.MAX_TORQUE
    theirs = np.array([real.reset()[0] for _ in range(2000)]).T
    angle, speed = SOURCES["full"].starts((1, 2000), np.random.default_rng(0))[:, 0]
    quantiles = [0.01, 0.25, 0.5, 0.75, 0.99]
    for ours, its in zip((np.cos(angle), np.sin(angle), speed), theirs, strict=True):
        assert np.quantile(ours, quantiles) == pytest.approx(np.quantile(its, quantiles), abs=0.15)


def test_the_planner_controls_gymnasiums_pendulum_as_a_plain_loop_does(real):
    random = np.random.default_rng(1)
    starts = SOURCES["full"].starts((2, 2), random)
    plans = random.uniform(-2, 2, (12, pendulum.PUSHES, 2, 5))
    angles, returns = pendulum.control(pendulum.step, starts, plans)

    def imagined(state, pushes):
        total = 0
        for torque in np.repeat(pushes, pendulum.PUSH_STEPS):
            state = pendulum.step(state, torque)
            total += pendulum.reward(state, torque)
        return total

    for retraining, start in np.ndindex(2, 2):
        real.state, total = starts[:, retraining, start], 0
        for candidates in plans[:, :, retraining]:
            best = max(candidates.T, key=lambda pushes: imagined(real.state, pushes))
            total += real.step(best[:1])[1]
        assert returns[retraining, start] == pytest.approx(total)
        assert angles[retraining, start, -1] == pytest.approx(real.state[0])


def test_a_log_holds_real_steps_and_a_model_learns_them():
    random = np.random.default_rng(2)
    log, test = (SOURCES["full"].record((2, 100), random) for _ in range(2))
    assert log.states + log.changes == pytest.approx(pendulum.step(log.states, log.torques))
    standing_still = np.sqrt(np.sum(test.changes**2, axis=0).mean(axis=-1))
    assert (Model(log, 64, random).error(test) < 0.1 * standing_still).all()


def test_the_audit_is_read_in_the_order_of_the_retrainings():
    study = pendulum.run()
    for exam in EXAMS:
        taus = [kendalltau(-e, r)[0] for e, r in zip(study.errors[exam], study.real, strict=True)]
        assert study.taus(exam) == pytest.approx(taus)
        assert study.overall(exam)["tau"] == pytest.approx(np.mean(taus))


@pytest.mark.parametrize("study", [pendulum.run, lambda: pendulum.experiment(seed=1)])
@pytest.mark.slow
def test_what_the_page_says_holds_over_these_retrainings_and_ten_more(study):
    study, names = study(), list(MODELS)
    assert study.overall("full")["direction"] == "better than chance"
    assert study.wins("full") > 5
    up = dict(zip(names, study.is_up.mean(axis=(0, 2)), strict=True))
    assert 0 < up["low 64"] < 0.5 and up["full 64"] > 0.9
    for exam in ("own", "low"):
        assert study.overall(exam)["direction"] == "cannot tell yet"
        assert (study.taus("full") > study.taus(exam)).all()
        assert (study.errors[exam].argmin(axis=1) == names.index("low 64")).all()
        assert study.wins(exam) < 5
    assert (study.errors["full"].argmin(axis=1) == names.index("full 64")).all()


@pytest.mark.slow
def test_the_example_finds_the_same_on_gymnasium_itself(capsys):
    names = runpy.run_path(str(Path(__file__).parents[3] / "examples" / "pendulum.py"))
    assert "shared_error beats chance" in capsys.readouterr().out
    models = names["table"].groupby("model").mean()
    assert models["own_error"].idxmin() == "low 64"
    assert models["shared_error"].idxmin() == models["return"].idxmax() == "full 64"
