"""Importing this does the work that every server and worker does first. See forked.py."""

import gc
import tempfile
from pathlib import Path

import newsloom.cli.main
import newsloom.monitoring
import newsloom.web.server
import streams.kafka.worker  # noqa: F401

with tempfile.TemporaryDirectory() as folder, newsloom.Newsloom(Path(folder, "news.db")) as loom:
    loom.ingest(Path(newsloom.__file__).with_name("sample.jsonl"))
    loom.timeline(1)
gc.freeze()
