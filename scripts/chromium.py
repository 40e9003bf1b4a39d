"""Headless Chromium, driven through the DevTools protocol on a pair of pipes."""

import base64
import json
import os
import select
import shutil
import subprocess
from pathlib import Path
from typing import Any

PATIENCE = 120
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--hide-scrollbars",
    "--window-size=1200,900",
    "--remote-debugging-pipe",
]


class Chromium:
    """One tab. `CHROMIUM` in the environment names the program, if it is not on the path."""

    def __init__(self, profile: Path) -> None:
        program = os.environ.get("CHROMIUM") or shutil.which("chromium")
        if program is None:
            raise SystemExit("chromium is not on the path: install it, or set CHROMIUM")
        # Chromium refuses to start as root with its sandbox.
        flags = [*FLAGS, f"--user-data-dir={profile}", *["--no-sandbox"] * (os.geteuid() == 0)]
        # It reads descriptor 3 and writes descriptor 4.
        rewire = 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null'
        self.log = profile.with_suffix(".log")
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(
                ["sh", "-c", rewire, "sh", program, *flags],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                bufsize=0,
            )
        self.unread = b""
        self.calls = 0
        self.events: list[dict[str, Any]] = []
        self.session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ["Page", "Runtime", "Log", "Network"]:
            self.call(f"{domain}.enable")

    def close(self) -> None:
        self.session = {}
        try:
            self.call("Browser.close")
            self.process.wait(PATIENCE)
        finally:
            self.process.kill()

    def receive(self) -> dict[str, Any]:
        pipe = self.process.stdout
        assert pipe is not None
        while b"\0" not in self.unread:
            chunk = pipe.read(1 << 20) if select.select([pipe], [], [], PATIENCE)[0] else b""
            if not chunk:
                raise RuntimeError(f"Chromium does not answer:\n{self.log.read_text()}")
            self.unread += chunk
        text, self.unread = self.unread.split(b"\0", 1)
        message: dict[str, Any] = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method: str, **params: Any) -> Any:
        self.calls += 1
        request = {"id": self.calls, "method": method, "params": params, **self.session}
        assert self.process.stdin is not None
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        while (reply := self.receive()).get("id") != self.calls:
            pass
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']}")
        return reply["result"]

    def open(self, page: Path) -> None:
        self.events.clear()
        self.call("Page.navigate", url=page.as_uri())
        while not any(event["method"] == "Page.loadEventFired" for event in self.events):
            self.receive()

    def evaluate(self, expression: str) -> Any:
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        if "exceptionDetails" in reply:
            raise RuntimeError(f"{expression}: {reply['result'].get('description')}")
        return reply["result"].get("value")

    def each(self, selector: str, expression: str = "e.textContent") -> list[Any]:
        """An expression's value for each element `e` that the selector matches."""
        elements = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return list(self.evaluate(f"{elements}.map((e) => {expression})"))

    def click(self, selector: str) -> None:
        place = "(e.scrollIntoView({block: 'center'}), e.getBoundingClientRect().toJSON())"
        [box] = self.each(selector, place)
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        for kind in ["mousePressed", "mouseReleased"]:
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def press(self, key: str) -> None:
        for kind in ["keyDown", "keyUp"]:
            self.call("Input.dispatchKeyEvent", type=kind, key=key)

    def screenshot(self, path: Path) -> None:
        size = self.call("Page.getLayoutMetrics")["cssContentSize"]
        clip = {**size, "scale": 1}
        shot = self.call("Page.captureScreenshot", captureBeyondViewport=True, clip=clip)
        path.write_bytes(base64.b64decode(shot["data"]))

    def faults(self) -> list[str]:
        """The page's script errors, messages, dialogs, and requests for anything but itself."""
        kinds = [
            "Runtime.exceptionThrown",
            "Runtime.consoleAPICalled",
            "Log.entryAdded",
            "Page.javascriptDialogOpening",
        ]
        faults = [event for event in self.events if event["method"] in kinds]
        requests = [e for e in self.events if e["method"] == "Network.requestWillBeSent"]
        return [json.dumps(event) for event in faults + requests[1:]]
