"""Requests to an infini-gram server, at a polite rate and with retries."""

import time
from typing import Any
from urllib.parse import urlsplit

from ...core.errors import SettingsError, TagleakError
from ..readers import remote

RATE, LOOPBACK_RATE = 5.0, 200.0  # requests a second
_TRIES_AT_FIRST = 9  # about 3 seconds: a wrong address or name should not keep people waiting
_REFUSALS = (400, 401, 404, 405, 422)
_TOO_LONG = "Please limit your input"  # which comes with the status 200


class Undecodable(TagleakError):
    """The text that was asked for is not UTF-8. Asking again would not help."""


class Client:
    def __init__(self, url: str, rate: float | None) -> None:
        import requests

        self._url, self.address = url, remote.public(url)
        if not url.lower().startswith(("http://", "https://")):
            raise SettingsError(f"--api-base needs a URL that starts with https:// or http://, not {self.address}.")
        self.rate = rate or (LOOPBACK_RATE if urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1") else RATE)
        self._session = requests.Session()
        self._next_request, self._has_answered = 0.0, False

    def post(self, body: dict[str, Any], *needed: str) -> dict[str, Any]:
        """A reply that has the needed keys and no error."""
        import requests

        from ..readers.retries import PATIENCE, pause

        retry = PATIENCE if self._has_answered else PATIENCE.new(total=_TRIES_AT_FIRST)
        while True:
            time.sleep(max(self._next_request - time.monotonic(), 0))
            self._next_request = time.monotonic() + 1 / self.rate
            response: Any = None
            try:
                response = self._session.post(self._url, json=body, timeout=60)
            except requests.RequestException as error:
                problem = f"no reply ({type(error).__name__})"
            else:
                reply = _object(response)
                if response.ok and "error" not in reply and all(key in reply for key in needed):
                    self._has_answered = True
                    return reply
                said = reply.get("error") or reply.get("message") or "no infini-gram reply"
                problem = f"{remote.scrubbed(str(said), self._url)[:300]} (HTTP {response.status_code})"
                if response.status_code in _REFUSALS or _TOO_LONG in problem:
                    break
                if "decode" in problem and "utf-8" in problem.lower():
                    raise Undecodable(f"{self.address} cannot send a text of {body['index']}: {problem}.")
            retry = retry.increment()
            if (seconds := pause(retry, response)) is None:
                break
            self._next_request = max(self._next_request, time.monotonic() + seconds)
        advice = "Run the command again to go on." if self._has_answered else "Check the index's name and --api-base."
        raise TagleakError(f"{self.address} did not answer for {body['index']}: {problem}. {advice}")


def _object(response: Any) -> dict[str, Any]:
    try:
        reply = response.json()
    except ValueError:
        return {}
    return reply if isinstance(reply, dict) else {}
