"""What `panel serve app` runs for each visit."""

from app.line import connect

connect()
