"""The modules that are slow to import, each loaded when it is first named. Listing stories needs none of them."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from newsloom import monitoring
    from newsloom import running as parts
    from newsloom.api import alerting
    from newsloom.cli import terminal
    from newsloom.web import server
    from storage import explanations, search
    from streams import change_log as follower
    from streams import models, query_parser, transaction
    from streams.alerts import watchlist
    from streams.corrections import corrector, retention, review, undo
    from streams.corrections import links_and_aliases as world
    from streams.feeds import collector, subscribing
    from streams.ingest import loop, match, prefetch, preview
    from streams.kafka import brokers, publishing, worker
    from streams.kafka import monitoring as logs
    from streams.links import training as links
    from streams.recluster import job
    from streams.sources import dicts, labelled, source
    from streams.timelines import briefing, related, summariser, timeline
    from streams.training import evaluation, train
    from streams.training import evaluation as calibration
else:
    _MODULES = {
        "alerting": "newsloom.api.alerting",
        "monitoring": "newsloom.monitoring",
        "terminal": "newsloom.cli.terminal",
        "parts": "newsloom.running",
        "server": "newsloom.web.server",
        "explanations": "storage.explanations",
        "search": "storage.search",
        "models": "streams.models",
        "query_parser": "streams.query_parser",
        "transaction": "streams.transaction",
        "watchlist": "streams.alerts.watchlist",
        "follower": "streams.change_log",
        "corrector": "streams.corrections.corrector",
        "retention": "streams.corrections.retention",
        "review": "streams.corrections.review",
        "undo": "streams.corrections.undo",
        "world": "streams.corrections.links_and_aliases",
        "collector": "streams.feeds.collector",
        "subscribing": "streams.feeds.subscribing",
        "loop": "streams.ingest.loop",
        "match": "streams.ingest.match",
        "prefetch": "streams.ingest.prefetch",
        "preview": "streams.ingest.preview",
        "brokers": "streams.kafka.brokers",
        "logs": "streams.kafka.monitoring",
        "publishing": "streams.kafka.publishing",
        "worker": "streams.kafka.worker",
        "job": "streams.recluster.job",
        "dicts": "streams.sources.dicts",
        "labelled": "streams.sources.labelled",
        "source": "streams.sources.source",
        "briefing": "streams.timelines.briefing",
        "related": "streams.timelines.related",
        "summariser": "streams.timelines.summariser",
        "timeline": "streams.timelines.timeline",
        "calibration": "streams.training.evaluation",
        "evaluation": "streams.training.evaluation",
        "links": "streams.links.training",
        "train": "streams.training.train",
    }

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(name)
        return import_module(_MODULES[name])
