"""Statistics as short pure functions. They know nothing of the Courtyard.

- `ranks`: does one column order models as another does, and could that be luck?
- `rates`: intervals and tests for success rates.
- `price`: how many launches an answer costs, in closed form.
- `simulations`: seeded experiments that check those closed forms.
"""
