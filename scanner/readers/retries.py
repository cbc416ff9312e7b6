"""When to ask a server again. urllib3 works out the pauses, and reads `Retry-After`."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

log = logging.getLogger(__name__)

LONGEST_PAUSE = 600  # seconds. The Hugging Face hub asks for up to five minutes.
# The pauses between these tries double, and add up to about 80 seconds.
PATIENCE = Retry(total=14, backoff_factor=0.01, status_forcelist=(408, 429, 500, 502, 503, 504))


def pause(retry: Retry, response: Any = None) -> float | None:
    """The seconds to wait after the last failure that `retry` has counted, or None to give up."""
    seconds = retry.get_backoff_time()
    if response is not None:
        with suppress(InvalidHeader):
            seconds = max(seconds, retry.get_retry_after(response) or 0)
    if not retry.total or seconds > LONGEST_PAUSE:
        return None
    if seconds > 5:
        log.info("The server is busy or out of reach. Trying again in %.0f seconds.", seconds)
    return seconds


async def waiting_while_busy(request: Any, send: Callable[[Any], Awaitable[Any]]) -> Any:
    """An aiohttp middleware. It must sit below fsspec, which can take a busy server's reply for a missing file."""
    retry = PATIENCE
    while retry.is_retry(request.method, (response := await send(request)).status):
        response.release()
        retry = retry.increment()
        if (seconds := pause(retry, response)) is None:
            asked = response.headers.get("Retry-After")
            raise ServerBusy(f"HTTP {response.status}{f', Retry-After: {asked}' if asked else ''}. Try again later")
        await asyncio.sleep(seconds)
    return response


class ServerBusy(Exception):
    """The server still fails after every try, or asks for too long a pause."""
