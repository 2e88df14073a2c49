"""The modules that are slow to import, each loaded when it is first named. Listing stories needs none of them."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from newsloom import alerting, monitoring
    from newsloom.cli import terminal
    from newsloom.running import parts
    from newsloom.web import server
    from storage.reading import explanations, search
    from streams import models, query_parser, transaction
    from streams.alerts import watchlist
    from streams.consumers import follower
    from streams.corrections import corrector, retention, review, undo, world
    from streams.feeds import collector, subscribing
    from streams.ingest import loop, match, prefetch, preview
    from streams.kafka import brokers, logs, publishing, worker
    from streams.recluster import job
    from streams.sources import dicts, labelled, source
    from streams.timelines import briefing, related, summariser, timeline
    from streams.training import calibration, evaluation, links, train
else:
    _PACKAGES = {
        "newsloom": "alerting monitoring",
        "newsloom.cli": "terminal",
        "newsloom.running": "parts",
        "newsloom.web": "server",
        "storage.reading": "explanations search",
        "streams.alerts": "watchlist",
        "streams.corrections": "corrector retention review undo world",
        "streams.consumers": "follower",
        "streams.feeds": "collector subscribing",
        "streams.ingest": "loop match prefetch preview",
        "streams.kafka": "brokers logs publishing worker",
        "streams": "models query_parser transaction",
        "streams.recluster": "job",
        "streams.sources": "dicts labelled source",
        "streams.timelines": "briefing related summariser timeline",
        "streams.training": "calibration evaluation links train",
    }

    def __getattr__(name: str) -> object:
        for package, modules in _PACKAGES.items():
            if name in modules.split():
                return import_module(f"{package}.{name}")
        raise AttributeError(name)
