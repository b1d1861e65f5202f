"""An ASGI service that tells of each post over a WebSocket and as events. FAULT spoils that."""

import asyncio
import json
import os
import uuid

FAULT, listeners = os.environ.get("FAULT", ""), []


def news(text):
    made = [json.dumps({"id": text, "n": n}) for n in (1, 2)]
    spoilt = {"missing": made[:1], "extra": [*made, "{}"], "reordered": made[::-1]}
    return (spoilt | {"changed": [made[0], made[1].replace('"n": 2', '"n": 3')]}).get(FAULT, made)


async def app(scope, receive, send):
    if scope["type"] == "websocket":
        await receive()
        await send({"type": "websocket.accept"})
        listeners.append(lambda text: send({"type": "websocket.send", "text": text}))
        while text := (await receive()).get("text"):
            if text == "bye":
                return await send({"type": "websocket.close", "code": 4000 + (FAULT == "code")})
            await send({"type": "websocket.send", "bytes": text.encode()})
    elif scope["path"] == "/events":
        headers = [(b"content-type", b"text/event-stream")]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        body = {"type": "http.response.body", "more_body": True}
        listeners.append(lambda text: send(body | {"body": f": hi\n\ndata: {text}\n\n".encode()}))
        while (await receive())["type"] != "http.disconnect":
            pass
    elif scope["type"] == "http":
        made = str(uuid.uuid4())
        if scope["path"] == "/reset":
            listeners.clear()
        for listener in listeners * (scope["method"] == "POST"):
            for text in news(made):
                await listener(text)
        await asyncio.sleep(0.02)  # so that the news comes before this answer
        await send({"type": "http.response.start", "status": 200})
        await send({"type": "http.response.body", "body": json.dumps({"id": made}).encode()})
    return None
