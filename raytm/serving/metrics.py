"""What /metrics tells Prometheus."""

from collections.abc import Iterable

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from raytm.segments.results import Translation

_SECONDS = 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.seconds = Histogram(
            "raytm_request_seconds",
            "The time to answer a request.",
            ["route", "status"],
            buckets=_SECONDS,
            registry=registry,
        )
        self.queue = Gauge(
            "raytm_queue_length", "Requests that wait or are being translated.", registry=registry
        )
        self.documents = Gauge(
            "raytm_document_queue_length", "Documents that are not done.", registry=registry
        )
        self.batches = Histogram(
            "raytm_batch_sentences",
            "The sentences that an engine is given at once.",
            buckets=(1, 2, 4, 8, 16, 32, 64),
            registry=registry,
        )
        self._terms = Counter(
            "raytm_terms", "Occurrences of terms.", ["pair", "status"], registry=registry
        )
        self._flags = Counter("raytm_flags", "Flags raised.", ["pair", "kind"], registry=registry)

    def count(self, pair: str, translations: Iterable[Translation]) -> None:
        for translation in translations:
            for term in translation.terms:
                self._terms.labels(pair, term.status).inc()
            for flag in translation.flags:
                self._flags.labels(pair, flag.kind).inc()
