"""Metrics and logs, derived from the events that pass. Neither holds anyone's words."""

import json
import logging
import traceback
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path

from aiohttp import web
from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)

from oboete_memory.events import Event
from oboete_memory.store import StoredEvent
from web.protocol.events import CallStarted, Confirmation, Failure, ReplyFinished, ReplyStarted

logger = logging.getLogger("oboete")

DELAY_BUCKETS = (0.025, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1, 1.5, 2, 3, 5, 10)

# An allow-list, so that a field added to an event stays out of the log until it is named here.
LOGGED_FIELDS = {"turn_id", "candidate_id", "stages", "interrupted", "resumed", "source", "reason"}
LOGGED_EVENTS = (CallStarted, ReplyStarted, ReplyFinished, Confirmation, Failure)


def log(event: str, level: int = logging.INFO, /, **fields: object) -> None:
    """One JSON object a line."""
    known = {name: value for name, value in fields.items() if value is not None}
    logger.log(
        level, "%s", json.dumps({"at": datetime.now(UTC).isoformat(), "event": event} | known)
    )


def log_fault(error: BaseException, **fields: object) -> None:
    """Say what was raised and where. An exception's message could quote the user, or a token."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    frames = traceback.extract_tb(error.__traceback__)
    where = [f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames]
    log("fault", logging.ERROR, error=type(error).__name__, where=where, **fields)


class Telemetry:
    def __init__(self) -> None:
        registry = self._registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.live_calls = Gauge("oboete_live_calls", "Calls under way", registry=registry)
        self._calls = Counter("oboete_calls", "Calls, by ending", ["ending"], registry=registry)
        self._refusals = Counter(
            "oboete_refusals", "Requests refused", ["reason"], registry=registry
        )
        self._candidates = Counter(
            "oboete_candidates", "Candidates, by outcome", ["outcome"], registry=registry
        )
        self._failures = Counter(
            "oboete_failures", "Failures", ["source", "reason"], registry=registry
        )
        self._stages = Histogram(
            "oboete_stage_seconds",
            "What each stage took before a reply's first sound",
            ["stage"],
            buckets=DELAY_BUCKETS,
            registry=registry,
        )

    async def show(self, request: web.Request) -> web.Response:
        headers = {"Content-Type": CONTENT_TYPE_LATEST}
        return web.Response(body=generate_latest(self._registry), headers=headers)

    def refused(self, reason: str) -> None:
        self._refusals.labels(reason).inc()

    def fault(self, error: BaseException, **fields: object) -> None:
        self._failures.labels("server", "internal").inc()
        log_fault(error, **fields)

    def call_ended(self, call_id: str, user_id: str, ending: str) -> None:
        self._calls.labels(ending).inc()
        log("call_ended", call_id=call_id, user_id=user_id, ending=ending)

    def call_event(self, call_id: str, user_id: str, event: Event) -> None:
        """Memory's events pass here too, but `memory_event` counts those, in a call or out."""
        if isinstance(event, ReplyStarted):
            for stage, milliseconds in event.stages.items():
                self._stages.labels(stage).observe(milliseconds / 1000)
        if isinstance(event, Failure) and event.source != "server":
            self._failures.labels(event.source, event.reason).inc()
        if isinstance(event, LOGGED_EVENTS):
            fields = event.model_dump(include=LOGGED_FIELDS)
            log(event.event, call_id=call_id, user_id=user_id, **fields)

    def memory_event(self, event: StoredEvent) -> None:
        if event.event.startswith("candidate_"):
            self._candidates.labels(event.event.removeprefix("candidate_")).inc()
        if event.event == "extraction_failed":
            self._failures.labels("extraction", event.reason).inc()
        fields = {k: v for k, v in asdict(event).items() if k not in ("event", "at")}
        log(event.event, **fields)
