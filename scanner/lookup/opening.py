"""From the argument INDEX to an index."""

import logging
import re
from pathlib import Path

from ...core.errors import InputError
from ..readers.tokens.vocabulary import load_tokenizer, load_vocabulary
from .client import Client
from .folder import FolderIndex
from .hosted import HOSTED_SERVICE, hosted_index
from .index import Index
from .mini import MINI_SERVICE
from .settings import LookupSettings

log = logging.getLogger(__name__)


def open_index(settings: LookupSettings, sent: str) -> Index:
    """The index in a folder, or else on a server. Before a server is asked anything, people are told what is `sent`."""
    name, folder = str(settings.index), Path(settings.index).expanduser()
    is_local = not settings.api_base and folder.is_dir()
    # A folder's name that was mistyped goes to no server.
    if not (is_local or settings.api_base or re.fullmatch(r"v\d+_[\w.-]+", name)):
        raise InputError(name, None, "is no folder, nor the name of a hosted index, such as v4_piletrain_llama.")
    if is_local:
        return FolderIndex(
            folder.resolve(), load_vocabulary(str(settings.tokenizer), None) if settings.tokenizer else None
        )
    tokenizer = load_tokenizer(str(settings.tokenizer)) if settings.tokenizer else None
    service = MINI_SERVICE if name.startswith("v2_") else HOSTED_SERVICE
    client = Client(settings.api_base or service, settings.rate)
    log.warning("%s sent to %s, which may keep a log. At most %g requests a second.", sent, client.address, client.rate)
    return hosted_index(name, client, tokenizer)
