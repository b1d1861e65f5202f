"""Serve the latest numbers of `harness shadow` to Prometheus."""

from collections.abc import Iterator

from prometheus_client import CollectorRegistry, start_http_server
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from harness.model.errors import InputError
from harness.report.data import Report
from harness.report.sentences import percentile


class Metrics(Collector):
    def __init__(self, host: str, port: int) -> None:
        self.report: Report | None = None
        registry = CollectorRegistry()
        registry.register(self)
        try:
            start_http_server(port, host, registry)
        except (OSError, OverflowError) as error:
            raise InputError(
                f"cannot listen on {host}:{port} ({error}). Choose another --metrics-port."
            ) from None

    def collect(self) -> Iterator[Metric]:
        if (report := self.report) is None:
            return
        by_outcome, by_side = ("route", "outcome"), ("route", "side", "quantile")
        requests = CounterMetricFamily(
            "harness_shadow_requests", "Matched ones are also compared.", labels=by_outcome
        )
        latency = GaugeMetricFamily(
            "harness_shadow_latency_seconds", "Since the start.", labels=by_side
        )
        for name, route in report["shadow"]["routes"].items():
            for outcome, number in route["counts"].items():
                requests.add_metric((name, outcome), number)
            for side, histogram in (("oracle", route["oracle"]), ("replica", route["replica"])):
                for share in (0.5, 0.95) if histogram else ():
                    seconds = percentile(histogram, share) / 1000
                    latency.add_metric((name, side, str(share)), seconds)
        yield from (requests, latency)
        yield GaugeMetricFamily("harness_shadow_causes", "Of differences.", len(report["causes"]))
        outage = "Such as an outage of the replica."
        yield GaugeMetricFamily("harness_shadow_problems", outage, len(report["problems"]))
