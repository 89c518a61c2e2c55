"""Statistics as short pure functions. They know nothing of the Courtyard.

- `ranks`: does one column order models as another does, and could that be luck?
- `rates`: intervals and tests for success rates.
- `means`: the same for graded trials and runs; `power` gives the trials that they need.
- `across`: tau across groups and runs. `stratified`: a mean over tasks. `letters`: who ties.
- `price`: how many launches an answer costs; `exact` stands in where they are few.
- `simulations`: seeded experiments that check those prices.
- `race`, `stopping`: comparisons that may be looked at after every round of trials.
- `order`: whether outcomes were sorted, which would mislead a race or a paired test.
- `assisted`: a real success rate, narrowed by simulated trials.
"""
