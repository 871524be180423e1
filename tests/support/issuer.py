"""A team's OAuth issuer, on loopback. It signs in `ops-member` without asking."""

import json
import threading
import time
from base64 import urlsafe_b64encode
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import ec


def new_key():
    return ec.generate_private_key(ec.SECP256R1())


class Issuer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.key, self.key_id, self.key_fetches = new_key(), "first", 0
        self.challenge = None
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def token(self, audience, key=None, algorithm="ES256", **changes):
        claims = {
            "iss": self.url,
            "aud": audience,
            "sub": "ops-member",
            "exp": time.time() + 600,
            "scope": "agel",
        }
        claims = {name: value for name, value in (claims | changes).items() if value is not None}
        return jwt.encode(
            claims,
            None if algorithm == "none" else jwt.Key.load(key or self.key, algorithm),
            algorithm,
            {"kid": self.key_id},
        )

    def close(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        issuer, address = self.server, urlsplit(self.path)
        if address.path == "/.well-known/openid-configuration":
            places = {
                f"{name}_endpoint": f"{issuer.url}/{name}"
                for name in ("authorization", "token", "registration")
            }
            about = {"response_types_supported": ["code"], "code_challenge_methods_supported": ["S256"]}
            self._send({"issuer": issuer.url, "jwks_uri": f"{issuer.url}/keys"} | places | about)
        elif address.path == "/keys":
            issuer.key_fetches += 1
            key = jwt.algorithms.ECAlgorithm.to_jwk(issuer.key.public_key(), as_dict=True)
            self._send({"keys": [key | {"kid": issuer.key_id}]})
        elif address.path == "/authorization":
            asked = dict(parse_qsl(address.query))
            issuer.challenge = asked["code_challenge"]
            self.send_response(302)
            self.send_header(
                "Location", f"{asked['redirect_uri']}?{urlencode({'code': 'c', 'state': asked['state']})}"
            )
            self.end_headers()
        else:
            self.send_error(404)

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        if self.path == "/registration":
            self._send(json.loads(body) | {"client_id": "hermes"})
            return
        asked = dict(parse_qsl(body))
        proof = urlsafe_b64encode(sha256(asked["code_verifier"].encode()).digest()).decode().rstrip("=")
        assert proof == self.server.challenge
        self._send(
            {"access_token": self.server.token(asked["resource"]), "token_type": "Bearer", "expires_in": 600}
        )

    def _send(self, data):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(data).encode())

    def log_message(self, *_):
        pass
