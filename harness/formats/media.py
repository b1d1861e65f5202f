"""Which format a header or a Content-Type announces."""

# The first of these words that a media type holds decides.
_BODIES = {
    "ndjson": "ndjson",
    "jsonl": "ndjson",
    "json": "json",
    "event-stream": "events",
    "text/html": "html",
    "xml": "xml",
    "urlencoded": "form",
    "multipart/": "multipart",
    "csv": "csv",
    "tab-separated": "csv",
    "graphql": "graphql",
}
_HEADERS = {
    "cookie": "cookie",
    "set-cookie": "set-cookie",
    **dict.fromkeys(("location", "content-location", "referer"), "url"),
    **dict.fromkeys(("content-type", "content-disposition", "link"), "parameters"),
    **dict.fromkeys(("authorization", "proxy-authorization", "www-authenticate"), "parameters"),
}


def media_of_body(content_type: str) -> str:
    declared = content_type.partition(";")[0].lower()
    return next((media for word, media in _BODIES.items() if word in declared), "")


def media_of_header(name: str) -> str:
    return _HEADERS.get(name.lower(), "")
