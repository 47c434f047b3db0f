"""Identifies a MUST, SHOULD or MAY sentence without keeping its words."""

import re

from codegen.text import sha256


def digest(sentence: str) -> str:
    """Hash a sentence. Its case, punctuation, layout and addresses make no difference."""
    words = re.findall(r"[^\W_]+|[<>=]", re.sub(r"https?://\S+", "", sentence).lower())
    return sha256(" ".join(words))[:12]
