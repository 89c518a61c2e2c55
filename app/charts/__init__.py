"""Bokeh figures. One that follows a control is drawn once, empty, and then fed by name."""
