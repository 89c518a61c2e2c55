"""Neural networks of your own, each trained on its own log, sit all six exams.

python examples/networks.py   (needs scikit-learn, and about half a minute)
"""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import courtyard

warnings.simplefilter("ignore", ConvergenceWarning)  # a fixed budget of epochs is the point
NETWORKS = {  # name: hidden units, trials in its log, hardest nudge in its log (m/s)
    "gentle": (64, 1000, 0.5),
    "careful": (64, 1000, 1.2),
    "small": (8, 1000, 3.0),
    "starved": (64, 100, 3.0),
    "plain": (32, 1000, 3.0),
    "large": (64, 4000, 3.0),
}


class Networks:
    """Two networks that differ only by their seed. With two, it can sit the ensembles' exams."""

    def __init__(self, log, units):
        self.members = [
            make_pipeline(
                StandardScaler(),
                MLPRegressor(
                    hidden_layer_sizes=(units, units), learning_rate_init=0.01, random_state=seed
                ),
            ).fit(np.hstack([log.states, log.nudges]), log.endings)
            for seed in range(2)
        ]

    def predict_members(self, states, nudges):
        return np.array([member.predict(np.hstack([states, nudges])) for member in self.members])

    def predict(self, states, nudges):
        return self.predict_members(states, nudges).mean(axis=0)


models = courtyard.train(recipes={}).with_exam(courtyard.near_goal_error())
for number, (name, (units, trials, reach)) in enumerate(NETWORKS.items()):
    log = courtyard.record(seed=1000 + number, trials=trials, reach=reach)
    held_out = courtyard.record(seed=2000 + number, trials=200, reach=reach)
    models = models.with_model(name, Networks(log, units), held_out=held_out)

for goal in ("usual", "moved"):
    print(models.grade(goal=goal), end="\n\n")
