"""Bounds on what the libraries expand and build from a Word or Excel file, checked before they open it."""

import re
import zipfile
from pathlib import Path
from typing import IO

from memhelper.sources.formats import limits
from memhelper.sources.model import SourceError

_OLE_MARK = b"\xd0\xcf\x11\xe0"
_MEDIA = re.compile(r"/(media|embeddings|fonts)/(?!.*\.(xml|rels)$)")
_NEVER_PARSED = re.compile(r"xl/(calcChain|pivotCache|externalLinks|comments|threadedComments|model)")
_STREAMED = re.compile(r"xl/(worksheets/[^/]*|sharedStrings.xml)$")
_STYLE_COST = 4  # each becomes a Python object
_RECORD_END = re.compile(rb"</(?:\w{1,20}:)?(?:row|si)>")


def check_archive(file: Path, xml_limit: int) -> None:
    """Refuse a file that expands too far. zipfile never gives more than a member's declared size."""
    with file.open("rb") as stream:
        if stream.read(len(_OLE_MARK)) == _OLE_MARK:
            raise SourceError("the file is encrypted or in an old Office format. Save a copy without a password.")
    with zipfile.ZipFile(file) as archive:
        members = [member for member in archive.infolist() if not _MEDIA.search(member.filename)]
        size = sum(member.file_size for member in members)
        media = sum(member.file_size for member in archive.infolist()) - size
        limits.check_size(media, 2 * limits.DOCUMENT_BYTES, "the expanded size of its pictures")
        limits.check_size(size, xml_limit, "its expanded size")
        nodes = 0
        for member in members:
            if not _NEVER_PARSED.match(member.filename):
                with archive.open(member) as stream:
                    nodes += _nodes_held(stream, member.filename)
            limits.check_nodes(nodes, "tags and attributes")


def _nodes_held(xml: IO[bytes], name: str) -> int:
    """About the most that a parser holds at once. Of a streamed row or string, only one node stays."""
    is_streamed = _STREAMED.match(name)
    tag_cost = _STYLE_COST if name.endswith("/styles.xml") else 1
    records = 0
    since_record = 0
    most = 0
    while chunk := xml.read(1 << 16):
        since_record += chunk.count(b"<") * tag_cost + chunk.count(b"=")
        most = max(most, since_record)
        if is_streamed and _RECORD_END.search(chunk):
            records += len(_RECORD_END.findall(chunk))
            since_record = 0
    return records + most
