"""What identifies a shard's finished work."""

from ...core.identity import hash63
from ..readers.shards import Shard
from ..readers.tokens.series import surroundings
from ..readers.tokens.vocabulary import load_vocabulary
from ..settings import ScanSettings

READING_RULES = 2  # raise it when the same file gives other documents, so that what was scanned is read again


def shard_id(shard: Shard, settings: ScanSettings) -> int:
    reading = settings.reading
    parts: tuple[object, ...] = (READING_RULES, settings.corpus, shard.path, shard.size, shard.stamp, shard.fingerprint)
    parts += (reading.layout, reading.text_fields, reading.subset_field, reading.id_field, reading.encoding)
    if reading.tokenizer:
        parts += (load_vocabulary(reading.tokenizer, reading.eos_id).digest,)
    if shard.series:
        parts += (reading.token_bytes, reading.tokens_per_step, *surroundings(shard))
    return hash63(repr(parts).encode())
