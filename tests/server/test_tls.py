"""`agel serve --certificate`, with a certificate that only SSL_CERT_FILE vouches for."""

from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from support.issuer import new_key

from agel.engine.errors import AgelError
from agel.engine.home import Home
from agel.engine.team.remote_judge import RemoteJudge, Unreachable
from agel.engine.team.signatures import Signer


@pytest.fixture
def certificate(tmp_path):
    """A file with it and its key."""
    key, name, now = new_key(), x509.Name.from_rfc4514_string("CN=agel"), datetime.now(UTC)
    made = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (file := tmp_path / "agel.pem").write_bytes(made.public_bytes(pem) + private)
    return file


def test_mcp_and_the_remote_judge_over_https(tokens, serve, certificate, monkeypatch):
    server = serve("--certificate", str(certificate))
    monkeypatch.setenv("ROOM_TOKEN", tokens["ops-bot"])
    settings = {"url": server.url, "room": "ops", "token_env": "ROOM_TOKEN"}
    monkeypatch.setattr("agel.engine.team.remote_judge.DEADLINE_SECONDS", 30)
    judge = RemoteJudge(Home(), settings | {"pinned_keys": [Signer(Home()).public_key]})
    with pytest.raises(AgelError, match="cannot be verified") as caught:
        judge.health()
    assert not isinstance(caught.value, Unreachable)  # which `unreachable: allow` would let pass

    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert server.url.startswith("https://") and "signature is good" in judge.health()
    assert server.validate(tokens["ops-bot"], "cat .env")["verdict"] == "require_approval"


def test_a_file_that_is_no_certificate(agel):
    done = agel("serve", "--port", "0", "--certificate", "README.md")
    assert done.returncode == 1 and "README.md is no PEM certificate" in done.stderr
