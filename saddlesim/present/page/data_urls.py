"""Files that lie inside the page, so that it loads nothing."""

from base64 import b64encode


def data_url(media_type: str | None, contents: bytes) -> str:
    return f"data:{media_type};base64,{b64encode(contents).decode()}"
