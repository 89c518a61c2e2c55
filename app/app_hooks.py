"""What `panel serve app` runs once, before the first visit."""

from pathlib import Path

import panel as pn
from bokeh.server.contexts import BokehServerContext
from tornado import autoreload

_ROOT = Path(__file__).parents[1]


def on_server_loaded(server_context: BokehServerContext) -> None:
    if pn.config.autoreload:
        _restart_on_edits()
    from app.site.server import attach  # only now, so that --dev outlives an edit that breaks it

    attach(server_context.application_context)


def _restart_on_edits() -> None:
    """Panel's --dev reloads its sessions, which hold nothing of ours. Open tabs reconnect."""
    for folder in "app", "assets", "courtyard", "zoo":
        for file in (_ROOT / folder).rglob("*"):
            if file.suffix in (".py", ".md", ".toml", ".html", ".css", ".js"):
                autoreload.watch(str(file))
    autoreload.start()
