import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from opentelemetry.proto.collector.metrics.v1.metrics_service_pb2 import ExportMetricsServiceRequest

from agel.server import telemetry


class Collector(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.bodies.append(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(200)
        self.end_headers()

    def log_message(self, *_):
        pass


def test_counts_go_to_the_endpoint_and_say_nothing_of_the_calls(tokens, serve):
    with HTTPServer(("127.0.0.1", 0), Collector) as collector:
        collector.bodies = []
        threading.Thread(target=collector.handle_request, daemon=True).start()
        endpoint = f"http://127.0.0.1:{collector.server_port}"
        server = serve(environment=os.environ | {"OTEL_EXPORTER_OTLP_ENDPOINT": endpoint, "no_proxy": "*"})
        for command in ("ls pistachio", "ls", "rm -rf /"):
            server.validate(tokens["ops-bot"], command)
        server.process.terminate()
        server.process.wait()

    (body,) = collector.bodies
    scopes = ExportMetricsServiceRequest.FromString(body).resource_metrics[0].scope_metrics
    (counter,) = [metric for scope in scopes for metric in scope.metrics if metric.name == "agel.verdicts"]
    counts = {
        tuple(sorted(label.value.string_value for label in point.attributes)): point.as_int
        for point in counter.sum.data_points
    }
    assert counts == {("allow", "ops"): 2, ("block", "ops"): 1} and b"pistachio" not in body


def test_without_an_endpoint_nothing_is_set_up(monkeypatch):
    for name in telemetry.ENDPOINTS:
        monkeypatch.delenv(name, raising=False)
    with telemetry.exporting():
        assert "sdk" not in type(telemetry.metrics.get_meter_provider()).__module__
