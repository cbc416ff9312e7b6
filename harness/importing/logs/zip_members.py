"""Members of a zip archive that are compressed with zstd, in any number of frames. `zipfile` reads one at most."""

import copy
import io
import zlib
from zipfile import ZIP_STORED, BadZipFile, ZipFile

from ....core.compression import decompressed

_ZSTD = 93  # the zip format's number for it


def read_member(archive: ZipFile, name: str) -> bytes:
    member = archive.getinfo(name)
    if member.compress_type != _ZSTD:
        return archive.read(member)
    # Described as stored, and with no checksum, a member is read as the bytes that the archive holds.
    packed = copy.copy(member)
    packed.compress_type, packed.file_size = ZIP_STORED, member.compress_size
    del packed.CRC
    content = decompressed(io.BytesIO(archive.read(packed))).read(member.file_size)
    if zlib.crc32(content) != member.CRC:
        raise BadZipFile(f"{name} is damaged")
    return content
