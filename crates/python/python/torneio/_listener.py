"""Showing a job's notes, warnings and progress: in a terminal, in a notebook or in a log."""

import html
import os
import shutil
import sys
import time
import warnings
from typing import Any

# A job that ends sooner shows no bar.
_FIRST_SECONDS = 0.3
_REDRAW_SECONDS = 0.1
_LOG_SECONDS = 60.0
_BAR_WIDTH = 24


class Listener:
    """Hears a job's events, on the thread that called for the job."""

    def __init__(self, progress: bool = True) -> None:
        self._is_shown = progress
        self._began = self._logged = time.monotonic()
        self._drawn = 0.0
        self._latest: tuple[list[int] | None, str] | None = None
        self._has_line = False
        # IPython's handle on the output that holds the bar.
        self._display: Any = None

    def close(self) -> None:
        """Clears the bar."""
        self._clear_line()
        if self._display is not None:
            self._display.update({"text/plain": ""}, raw=True)

    def note(self, text: str) -> None:
        if self._is_shown:
            self._clear_line()
            # A notebook paints standard error red.
            print(text, file=sys.stdout if _is_notebook() else sys.stderr, flush=True)

    def warning(self, text: str) -> None:
        self._clear_line()
        warn(text)

    def progress(self, steps: list[int] | None, summary: str) -> None:
        self._latest = (steps, summary)
        self.tick()

    def tick(self) -> None:
        """It is called a few times a second while the job has nothing to tell."""
        now = time.monotonic()
        is_due = now - self._began >= _FIRST_SECONDS and now - self._drawn >= _REDRAW_SECONDS
        if not (self._is_shown and is_due and self._latest):
            return
        (steps, summary), self._latest, self._drawn = self._latest, None, now
        if _is_notebook():
            self._draw_output(steps, summary)
        elif sys.stderr and sys.stderr.isatty():
            self._draw_line(steps, summary)
        elif now - self._logged >= _LOG_SECONDS:
            self._logged = now
            self.note(summary)

    def _draw_output(self, steps: list[int] | None, summary: str) -> None:
        amounts = f' value="{steps[0]}" max="{steps[1]}"' if steps else ""
        markup = f"<progress{amounts}></progress> {html.escape(summary)}"
        output = {"text/html": markup, "text/plain": summary}
        if self._display is None:
            display = sys.modules["IPython.display"].display
            self._display = display(output, raw=True, display_id=True)
        else:
            self._display.update(output, raw=True)

    def _draw_line(self, steps: list[int] | None, summary: str) -> None:
        if steps:
            filled = _BAR_WIDTH * steps[0] // max(steps[1], 1)
            summary = f"{'█' * filled:░<{_BAR_WIDTH}} {summary}"
        width = shutil.get_terminal_size().columns - 1
        print(f"\r{summary[:width]}\x1b[K", end="", file=sys.stderr, flush=True)
        self._has_line = True

    def _clear_line(self) -> None:
        if self._has_line:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
            self._has_line = False


def warn(text: str) -> None:
    """Warns at the user's own line, however deep in this package the warning arises."""
    level, frame, package = 1, sys._getframe(), os.path.dirname(__file__)
    while frame.f_back and frame.f_code.co_filename.startswith(package + os.sep):
        level, frame = level + 1, frame.f_back
    warnings.warn(text, stacklevel=level)


def _is_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return hasattr(ipython and ipython.get_ipython(), "kernel")
