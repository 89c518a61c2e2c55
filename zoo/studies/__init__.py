"""Studies built on the zoo. A module here that defines `run` is one: see `zoo.experiments`."""
