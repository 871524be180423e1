"""Metrics, by OpenTelemetry. Without an endpoint nothing is set up, and these instruments do nothing."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from opentelemetry import metrics

ENDPOINTS = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_METRICS_ENDPOINT")

_meter = metrics.get_meter("agel-comp")
verdicts = _meter.create_counter("agel.verdicts", description="Verdicts given, by room and verdict")
durations = _meter.create_histogram("agel.verdict.duration", "ms", "Time to a verdict that is on disk")


@contextmanager
def exporting() -> Iterator[None]:
    if not any(map(os.environ.get, ENDPOINTS)):
        yield
        return
    from opentelemetry.exporter.otlp.proto.http.metric_exporter import OTLPMetricExporter
    from opentelemetry.sdk.metrics import MeterProvider
    from opentelemetry.sdk.metrics.export import PeriodicExportingMetricReader
    from opentelemetry.sdk.resources import Resource

    resource = Resource.create({"service.name": os.environ.get("OTEL_SERVICE_NAME", "agel-comp")})
    provider = MeterProvider([PeriodicExportingMetricReader(OTLPMetricExporter())], resource)
    metrics.set_meter_provider(provider)
    try:
        yield
    finally:
        provider.shutdown()
