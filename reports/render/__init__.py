"""Drawing a `Document`. A renderer decides how things look, and never what is said. Users' text stays text."""

import re

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def legal(text: str) -> str:
    """Without the characters that no file of markup may hold."""
    return _NOT_XML.sub("\ufffd", text)
