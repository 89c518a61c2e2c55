"""The world: a ball in a walled yard, its launches, its goals and its logs. It knows no model."""
