"""An OAuth issuer on loopback. It signs real tokens, and lets every user in without asking."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa


class Issuer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/realm"
        self.is_down = False
        self.withheld = set()  # OAuth scopes that the next authorization leaves out
        self.authorizations = []
        self.rotate()
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def rotate(self):
        self.key = rsa.generate_private_key(65537, 2048)
        self.key_id = str(time.time_ns())

    def token(self, audience, scope="memory:read", key=None, algorithm="RS256", **claims):
        claims = {"iss": self.url, "aud": audience, "sub": "ann", "exp": time.time() + 600, "scope": scope} | claims
        claims = {name: value for name, value in claims.items() if value is not None}
        if algorithm != "none":
            key = key or self.key
        return jwt.encode(claims, key, algorithm, {"kid": self.key_id})


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        issuer = self.server
        url = urlsplit(self.path)
        if issuer.is_down:
            self.answer(500, {})
        elif url.path == "/realm/.well-known/openid-configuration":  # the last place in which a client looks
            places = {"authorization_endpoint": "authorize", "token_endpoint": "token", "jwks_uri": "keys"}
            metadata = {name: f"{issuer.url}/{path}" for name, path in places.items()}
            metadata |= {"registration_endpoint": f"{issuer.url}/register", "response_types_supported": ["code"]}
            self.answer(200, metadata | {"issuer": issuer.url, "code_challenge_methods_supported": ["S256"]})
        elif url.path == "/realm/keys":
            key = jwt.algorithms.RSAAlgorithm.to_jwk(issuer.key.public_key(), as_dict=True)
            self.answer(200, {"keys": [key | {"kid": issuer.key_id}]})
        elif url.path == "/realm/authorize":
            asked = dict(parse_qsl(url.query))
            issuer.authorizations.append(asked)
            self.answer(302, {}, Location=f"{asked['redirect_uri']}?{urlencode({'code': 1, 'state': asked['state']})}")
        else:
            self.answer(404, {})

    def do_POST(self):
        issuer = self.server
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        if self.path == "/realm/register":
            self.answer(201, json.loads(body) | {"client_id": "client", "token_endpoint_auth_method": "none"})
            return
        scope = " ".join(set(issuer.authorizations[-1]["scope"].split()) - issuer.withheld)
        issuer.withheld = set()
        token = issuer.token(dict(parse_qsl(body))["resource"], scope)
        self.answer(200, {"access_token": token, "token_type": "Bearer", "expires_in": 600, "scope": scope})

    def answer(self, status, body, **headers):
        self.send_response(status)
        for name, value in (headers | {"Content-Type": "application/json"}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass
