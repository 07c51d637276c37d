"""Reading a reply's body within a size limit, however well it compresses."""

import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from tempfile import SpooledTemporaryFile
from typing import IO

import httpx

from aggregator.errors import FetchError

_GZIP_MAGIC = b"\x1f\x8b"
_STEP_BYTES = 256 * 1024
_IN_MEMORY_BYTES = 1024 * 1024
_UNOFFERED_CODINGS = {"br", "zstd", "compress"}


def download_body(response: httpx.Response, max_bytes: int) -> IO[bytes]:
    """The decompressed body. A large one waits on disk, so that many at once cannot fill the memory."""
    stated = response.headers.get("content-length", "")
    if stated.isdecimal() and int(stated) > max_bytes:
        raise _too_large(max_bytes, "")
    coding = response.headers.get("content-encoding", "").strip().lower()
    raw = _capped(response.iter_raw(), max_bytes, "")
    spool = SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115 (the caller closes it)
    try:
        for chunk in _capped(_decoded(raw, coding), max_bytes, " once decompressed"):
            spool.write(chunk)
        spool.seek(0)
    except BaseException:
        spool.close()
        raise
    return spool


def _too_large(max_bytes: int, when: str) -> FetchError:
    return FetchError(f"The reply is larger than the limit of {max_bytes / 1e6:g} MB{when}.")


def _capped(chunks: Iterable[bytes], max_bytes: int, when: str) -> Iterator[bytes]:
    total = 0
    for chunk in chunks:
        total += len(chunk)
        if total > max_bytes:
            raise _too_large(max_bytes, when)
        yield chunk


def _decoded(chunks: Iterator[bytes], coding: str) -> Iterator[bytes]:
    if coding in _UNOFFERED_CODINGS:
        raise FetchError(f"The server used a compression ({coding}) that it was not offered.")
    start = _at_least_two_bytes(b"", chunks)
    # The bytes decide, since servers label plain bodies as gzip and serve feed.xml.gz unlabelled.
    if start.startswith(_GZIP_MAGIC):
        while start.startswith(_GZIP_MAGIC):  # gzip streams may be joined end to end
            inflater = zlib.decompressobj(zlib.MAX_WBITS | 16)
            yield from _inflated(inflater, chain([start], chunks))
            start = _at_least_two_bytes(inflater.unused_data, chunks)
    elif coding == "deflate" and start:
        has_zlib_header = start[0] & 0x0F == zlib.DEFLATED and int.from_bytes(start[:2]) % 31 == 0
        inflater = zlib.decompressobj(zlib.MAX_WBITS if has_zlib_header else -zlib.MAX_WBITS)
        yield from _inflated(inflater, chain([start], chunks))
    else:
        yield from chain([start], chunks)


def _at_least_two_bytes(start: bytes, chunks: Iterator[bytes]) -> bytes:
    while len(start) < 2 and (chunk := next(chunks, None)) is not None:
        start += chunk
    return start


def _inflated(inflater: "zlib._Decompress", chunks: Iterable[bytes]) -> Iterator[bytes]:
    for chunk in chunks:
        try:
            piece = inflater.decompress(chunk, _STEP_BYTES)
            yield piece
            while piece and not inflater.eof:
                piece = inflater.decompress(inflater.unconsumed_tail, _STEP_BYTES)
                yield piece
        except zlib.error:
            raise FetchError("The compressed reply is damaged.") from None
        if inflater.eof:
            return
    raise FetchError("The reply was cut off before its end.")
