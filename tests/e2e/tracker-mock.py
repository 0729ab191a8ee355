#!/usr/bin/env python3
"""A loopback stand-in for a webhook receiver, Slack, GitHub, GitLab and Gitea.

    tracker-mock.py DIR

It follows each service's documented replies, and refuses what the service would refuse. In DIR:

    port            written once it listens
    requests.jsonl  every request: method, path, headers, text, body, status, time
    issues.json     the issues; read at the start, if it is there
    faults          lines of "METHOD FAULT [VALUE]", each used by the next request with that method
    chaos           a seed: half of all requests then meet a random fault
    organisation    if it holds anything, the owner on Gitea is one, with a label of its own
    tls.pem         a key and certificate, to speak HTTPS
"""

import json
import random
import re
import ssl
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlencode, urlsplit

DIR = Path(sys.argv[1])
TOKEN = "mock-token-7f3a9c"
LABELS = [{"id": 7, "name": "opencl"}, {"id": 9, "name": "driver bug"}]
ORGANISATION_LABELS = [{"id": 11, "name": "compiler"}]
LAST_NUMBERED_PAGE = 99
CHAOS = [["500"], ["429", "0"], ["hang"], ["drop"], ["drop"]]
RENAMED = "/api/v4/projects/team%2Fold"
GITLAB_BY_ID = "/api/v4/projects/42"
PROJECTS = {
    "github": "/repos/team/bugs",
    "gitlab": "/api/v4/projects/team%2Fbugs",
    "gitea": "/api/v1/repos/team/bugs",
}


def read(name):
    return (DIR / name).read_text() if (DIR / name).exists() else ""


def write(name, text):
    (DIR / ".new").write_text(text)
    (DIR / ".new").replace(DIR / name)


lock = threading.Lock()
issues = json.loads(read("issues.json") or "[]")
dice = random.Random(read("chaos"))


class Refusal(Exception):
    pass


def require(condition, status, message):
    if not condition:
        raise Refusal(status, {"message": message})


def next_fault(method):
    lines = read("faults").splitlines()
    for at, line in enumerate(lines):
        if line.split()[0] == method:
            write("faults", "".join(rest + "\n" for rest in lines[:at] + lines[at + 1 :]))
            return line.split()[1:]
    return dice.choice(CHAOS) if read("chaos") and dice.random() < 0.5 else ["none"]


class Forge:
    """One request to an issue tracker."""

    def __init__(self, service, url, headers, query, body):
        self.url, self.more = url, {}
        self.service, self.headers, self.query, self.body = service, headers, query, body
        self.gitlab = service == "gitlab"

    def check_headers(self):
        name, value = {
            "github": ("Authorization", "Bearer " + TOKEN),
            "gitlab": ("PRIVATE-TOKEN", TOKEN),
            "gitea": ("Authorization", "token " + TOKEN),
        }[self.service]
        require(self.headers.get("User-Agent"), 403, "a User-Agent header is required")
        require(self.headers.get(name) == value, 401, "Bad credentials")

    def page(self, items):
        key, most = ("limit", 50) if self.service == "gitea" else ("per_page", 100)
        size = min(int(self.query.get(key, 30)), most)
        number = int(self.query.get("page", 1))
        start = (number - 1) * size
        if self.service == "github":
            require(number <= LAST_NUMBERED_PAGE or "after" in self.query, 422, "Use the cursor")
            start = int(self.query.get("after", start))
            if start + size < len(items):
                query = urlencode(dict(self.query, page=number + 1, after=start + size))
                self.more["Link"] = f'<{self.url}>; rel="first", <{self.url}?{query}>; rel="next"'
        return 200, items[start : start + size]

    def view(self, issue):
        number, url = issue["number"], f"https://tracker.invalid/issues/{issue['number']}"
        common = {"id": number + 1000, "title": issue["title"]}
        if self.gitlab:
            state = "opened" if issue["state"] == "open" else "closed"
            return dict(common, iid=number, web_url=url, description=issue["body"], state=state)
        common.update(number=number, html_url=url, body=issue["body"], state=issue["state"])
        if issue.get("pull_request") or self.service == "gitea":
            common["pull_request"] = issue.get("pull_request")
        return common

    def take_text(self, issue, key):
        text = self.body.get(key, "")
        require(len(text) <= (1000000 if self.gitlab else 65536), 422, "Body is too long")
        if self.gitlab and re.search(r"^/close", text.replace("\r", ""), re.M):
            issue["state"] = "closed"
        return text

    def list(self):
        state = self.query.get("state", "all" if self.gitlab else "open")
        shown = [i for i in reversed(issues) if state in ("all", i["state"])]
        return self.page([self.view(i) for i in shown])

    def create(self):
        title, labels = self.body.get("title", ""), self.body.get("labels", [])
        require(0 < len(title) <= 255, 422, "Title is missing or too long")
        if self.service == "gitea":
            require(all(isinstance(label, int) for label in labels), 422, "Labels must be ids")
        issue = dict(number=len(issues) + 1, title=title, labels=labels, state="open", comments=[])
        issue["body"] = self.take_text(issue, "description" if self.gitlab else "body")
        issues.append(issue)
        return 201, self.view(issue)

    def change(self, issue):
        if self.gitlab:
            state = {"close": "closed", "reopen": "open"}.get(self.body.get("state_event"))
        else:
            state = self.body.get("state")
        require(state in ("open", "closed"), 422, "No such state")
        issue["state"] = state
        return 200, self.view(issue)

    def answer(self, method, path):
        self.check_headers()
        if (method, path) == ("GET", ""):
            return 200, dict(id=42, owner={"login": "team"}, has_issues=True, issues_enabled=True)
        if (method, path) == ("GET", "/labels"):
            return self.page(LABELS)
        if path == "/issues":
            return self.list() if method == "GET" else self.create()
        found = re.fullmatch(r"/issues/(\d+)(/notes|/comments)?", path)
        require(found and 0 < int(found[1]) <= len(issues), 404, "Not Found")
        issue = issues[int(found[1]) - 1]
        if not found[2]:
            require(method == ("PUT" if self.gitlab else "PATCH"), 404, "Not Found")
            return self.change(issue)
        require((found[2] == "/notes") == self.gitlab, 404, "Not Found")
        if method == "GET":
            comments = [{"body": text} for text in issue["comments"]]
            return (200, comments) if self.service == "gitea" else self.page(comments)
        issue["comments"].append(self.take_text(issue, "body"))
        return 201, {"body": issue["comments"][-1]}


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def serve(self, body):
        url = urlsplit(self.path)
        query = {key: values[0] for key, values in parse_qs(url.query).items()}
        if self.command != "GET":
            require(self.headers.get_content_type() == "application/json", 415, "Not JSON")
        origin = "http://" + self.headers["Host"]
        if url.path.startswith(RENAMED):
            require(self.command == "GET", 405, "Non GET methods are not allowed for moved projects")
            return 301, {}, {"Location": origin + self.path.replace(RENAMED, GITLAB_BY_ID)}
        if url.path == "/api/v1/orgs/team/labels":
            require(read("organisation"), 404, "Not Found")
            return (*Forge("gitea", "", self.headers, query, body).page(ORGANISATION_LABELS), {})
        for service, project in [*PROJECTS.items(), ("gitlab", GITLAB_BY_ID)]:
            if url.path.startswith(project):
                forge = Forge(service, origin + url.path, self.headers, query, body)
                return (*forge.answer(self.command, url.path[len(project) :]), forge.more)
        require(self.command == "POST" and "/repos/" not in url.path, 404, "Not Found")
        if url.path.startswith("/slack/"):
            require(0 < len(body.get("text", "")) <= 4000, 400, "no_text")
        return 200, "ok", {}

    def decide(self, body, fault, value=""):
        """Returns the status, the document and further headers."""
        if fault == "hang":
            return 0, None, {}
        if fault == "stale":
            return 200, [], {}
        if fault == "link":
            return 200, [{"number": 1}], {"Link": f'<{value}>; rel="next"'}
        if fault == "echo":
            return 403, {"message": " ".join([self.path, *self.headers.values()[::-1]])}, {}
        if fault == "exhausted":
            reset = str(int(time.time()) + int(value))
            limits = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": reset}
            return 403, {"message": "API rate limit exceeded"}, limits
        if fault == "secondary":
            return 403, {"message": "You have exceeded a secondary rate limit"}, {}
        if fault.isdigit():
            header = "Location" if fault.startswith("3") else "Retry-After"
            return int(fault), {"message": "injected"}, {header: value} if value else {}
        try:
            return self.serve(body)
        except Refusal as refusal:
            return (*refusal.args, {})

    def record(self, text, body, status):
        headers = {name.lower(): value for name, value in self.headers.items()}
        entry = dict(method=self.command, path=self.path, headers=headers, text=text, body=body)
        write("issues.json", json.dumps(issues))
        with open(DIR / "requests.jsonl", "a") as log:
            print(json.dumps(dict(entry, status=status, time=time.time())), file=log)

    def respond(self):
        length = int(self.headers.get("Content-Length", 0))
        data = self.rfile.read(length)
        if len(data) < length:
            return
        text = data.decode()
        body = json.loads(text) if text else {}
        with lock:
            fault = next_fault(self.command)
            status, document, headers = self.decide(body, *fault)
            self.record(text, body, status)
        if fault[0] == "hang":
            self.rfile.read(1)  # until the client gives up
        if fault[0] in ("hang", "drop"):
            return
        reply = (document if isinstance(document, str) else json.dumps(document)).encode()
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(reply)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply)

    do_GET = do_POST = do_PUT = do_PATCH = respond


class Server(ThreadingHTTPServer):
    def handle_error(self, request, client_address):
        # Tests kill clients in mid-request.
        if not isinstance(sys.exc_info()[1], OSError):
            super().handle_error(request, client_address)


server = Server(("127.0.0.1", 0), Handler)
if read("tls.pem"):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(DIR / "tls.pem")
    server.socket = context.wrap_socket(server.socket, server_side=True)
(DIR / "requests.jsonl").touch()
write("issues.json", json.dumps(issues))
write("port", str(server.server_port))
server.serve_forever()
