"""Microsoft's sign-in service and Graph, as far as the sync needs them, with their awkward habits."""

import io
import itertools
import json
import zipfile
from types import SimpleNamespace
from urllib.parse import parse_qs

import requests

LOGIN = "https://login.microsoftonline.com"
LIBRARY = "https://contoso.sharepoint.com/sites/Eng/Shared%20Documents"
FOLDER_URL = f"{LIBRARY}/Rules%20%26%20more/Bankbook"
FOLDER = "Rules & more/Bankbook"
CLIENT_SECRET = "the-client-secret"


def reply(status, body, headers=None):
    return status, json.dumps(body).encode(), {"Content-Type": "application/json"} | (headers or {})


def failure(status, code, headers=None):
    return reply(status, {"error": {"code": code, "message": "No."}}, headers)


class GraphDouble:
    def __init__(self):
        self.url = self.download_url = None
        self.files = {}
        self.folders = {""}
        self.tokens = {"ready-token": float("inf")}  # each with the calls it has left
        self.token_life = float("inf")
        self.throttle_every = 0
        self.calls_until_outage = float("inf")
        self.sign_in_errors = []
        self.outages = {}  # by the end of a path: the answers that come before the real one
        self.writes = []
        self.downloads = []
        self._numbers = itertools.count(1)
        self._calls = itertools.count(1)

    def put(self, name, data):
        item_id = self.files[name].id if name in self.files else f"item{next(self._numbers)}"
        self.files[name] = SimpleNamespace(id=item_id, sent=data, data=data)
        self.rewrite(name)

    def rewrite(self, name):
        """SharePoint adds its properties to a Word file as it arrives, and may do so again at any later time."""
        file = self.files[name]
        file.tag = f"c:{next(self._numbers)}"
        if zipfile.is_zipfile(io.BytesIO(file.data)):
            rewritten = io.BytesIO()
            with zipfile.ZipFile(io.BytesIO(file.data)) as old, zipfile.ZipFile(rewritten, "w") as new:
                new.writestr(f"customXml/item{next(self._numbers)}.xml", "<properties>Document</properties>")
                link = b'<Relationship Id="%s" Type="customXml" Target="../customXml"/>' % file.tag.encode()
                for inner in old.namelist():
                    new.writestr(inner, old.read(inner).replace(b"</Relationships>", link + b"</Relationships>"))
            file.data = rewritten.getvalue()
        elif name.endswith(".docx"):
            file.data += b"rewritten by SharePoint"

    def answer(self, request):
        if waiting := self.outages.get(request.path.rpartition("/")[2]):
            return waiting.pop(0)
        if request.path == "/oidc":
            is_right = request.headers["Authorization"] == "Bearer runner" and request.query["audience"] == [
                "api://AzureADTokenExchange"
            ]
            return reply(200, {"value": "github-jwt"}) if is_right else (401, b"")
        if request.path.startswith("/tenant/"):
            return self._sign_in(request)
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if self.tokens.get(token, 0) <= 0:
            return failure(401, "unauthenticated")
        self.tokens[token] -= 1
        if self.throttle_every and next(self._calls) % self.throttle_every == 0:
            return failure(429, "activityLimitReached", {"Retry-After": "7"})
        self.calls_until_outage -= 1
        if self.calls_until_outage < -1:
            return failure(500, "generalException")
        answer = self._graph(request, request.path.removeprefix("/v1.0"))
        return None if self.calls_until_outage == -1 else answer  # done, but the reply is lost

    def download(self, request):
        return 200, next(file.data for file in self.files.values() if request.path == f"/{file.id}")

    def _sign_in(self, request):
        if request.method == "GET":
            base = f"{LOGIN}/tenant"
            return reply(
                200,
                {
                    "token_endpoint": f"{base}/oauth2/v2.0/token",
                    "authorization_endpoint": f"{base}/authorize",
                    "issuer": f"{base}/v2.0",
                },
            )
        form = {key: value for key, (value,) in parse_qs(request.body.decode()).items()}
        is_known = form.get("client_secret") == CLIENT_SECRET or form.get("client_assertion") == "github-jwt"
        if code := self.sign_in_errors.pop(0) if self.sign_in_errors else 7000215 * (not is_known):
            return reply(
                400,
                {
                    "error": "invalid_client",
                    "error_description": f"AADSTS{code}: {form.get('client_secret')}",
                    "error_codes": [code],
                },
            )
        assert (form["grant_type"], form["scope"]) == ("client_credentials", "https://graph.microsoft.com/.default")
        self.tokens[token := f"token{next(self._numbers)}"] = self.token_life
        return reply(200, {"access_token": token, "token_type": "Bearer", "expires_in": 3600})

    def _item(self, name):
        return {"id": self.files[name].id, "name": name, "cTag": self.files[name].tag, "file": {}}

    def _graph(self, request, path):
        if path == "/sites/contoso.sharepoint.com:/sites/Eng":
            return reply(200, {"id": "site"})
        if path == "/sites/site/drives":
            return reply(
                200,
                {
                    "value": [
                        {"id": "other", "webUrl": f"{LIBRARY}2"},
                        {"id": "d", "name": "Documents", "webUrl": LIBRARY},
                    ]
                },
            )
        if path == f"/drives/d/root:/{FOLDER}:/children" and FOLDER in self.folders:
            start = int(request.query.get("skip", [0])[0])
            link = f"{self.url}/v1.0{requests.utils.quote(path)}?skip={start + 3}"
            more = {"@odata.nextLink": link} if start + 3 < len(self.files) else {}
            return reply(200, {"value": [self._item(name) for name in sorted(self.files)[start : start + 3]]} | more)
        if request.method == "PUT":
            name = path.removeprefix(f"/drives/d/root:/{FOLDER}/").removesuffix(":/content")
            self.writes.append(("PUT", name))
            self.put(name, request.body)
            return reply(201, self._item(name))
        if request.method == "POST":
            parent = path.split("/")[4].replace("root", "").replace("~", "/")
            folder = f"{parent}/{json.loads(request.body)['name']}".lstrip("/")
            if folder in self.folders:
                return failure(409, "nameAlreadyExists")
            self.folders.add(folder)
            return reply(201, {"id": folder.replace("/", "~")})
        if (folder := path.removeprefix("/drives/d/root:/")) in self.folders:
            return reply(200, {"id": folder.replace("/", "~")})
        for name, file in self.files.items():
            if path == f"/drives/d/items/{file.id}/content":
                self.downloads.append(name)
                return 302, b"", {"Location": f"{self.download_url}/{file.id}"}
            if path == f"/drives/d/items/{file.id}" and request.method == "DELETE":
                self.writes.append(("DELETE", name))
                del self.files[name]
                return 204, b""
        return failure(404, "itemNotFound")


class LoopbackSession(requests.Session):
    """Sends what is meant for the sign-in service to the double, and nothing anywhere else."""

    def __init__(self, double):
        super().__init__()
        self.double = double

    def request(self, method, url, *arguments, **options):
        url = url.replace(LOGIN, self.double.url)
        assert url.startswith("http://127.0.0.1:")
        return super().request(method, url, *arguments, **options)
