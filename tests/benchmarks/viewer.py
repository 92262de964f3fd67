"""Someone with a page open, without the cost of a browser: it asks for what live.js would."""

import asyncio
import html
import json
import re
import time
from contextlib import suppress

import httpx
from websockets.asyncio.client import connect

REGION = re.compile(r'data-live="([^"]*)"\s+data-src="([^"]*)"')
UPDATE = {"HX-Request": "true", "Banto-Update": "true"}
REST, LONGEST_REST = 3, 2


def socket(banto, path, cookies):
    headers = {"Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items())}
    url = banto.url.replace("http", "ws") + path
    return connect(url, origin=banto.url, additional_headers=headers, proxy=None, open_timeout=60)


class Viewer:
    """`pages` and `updates` hold (when it was asked for, milliseconds taken)."""

    def __init__(self, banto, path, cookies):
        self.banto, self.path, self.cookies = banto, path, cookies
        self.pages, self.updates, self.errors = [], [], []
        self.regions = {}  # path -> the events that outdate it, and its address
        self.loading = {}  # path -> whether it must be fetched again afterwards

    async def watch(self, *, after, reload_every):
        """Opens the page again and again, and keeps it current in between."""
        await asyncio.sleep(after)
        options = {"base_url": self.banto.url, "cookies": self.cookies, "timeout": 60}
        async with httpx.AsyncClient(**options, verify=False) as self.client:
            while True:
                try:
                    await self._visit(reload_every)
                except Exception as error:
                    self.errors.append(repr(error))
                    await asyncio.sleep(1)

    async def _visit(self, seconds):
        self.regions = {}
        page = await self._get(self.path, self.pages)
        path = re.search(r'data-socket="([^"]*)"', page)[1]
        async with socket(self.banto, path, self.cookies) as events:
            # Leaving a page gives up what it was fetching.
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds), asyncio.TaskGroup() as self.work:
                    await self._listen(events)

    async def _listen(self, events):
        await events.send("visible")
        while True:
            self._refresh(json.loads(await events.recv())["type"])

    def _refresh(self, kind):
        for path, (kinds, _) in reversed(self.regions.items()):
            if kind == "anything.changed" or kind in kinds:
                if path not in self.loading:
                    self.work.create_task(self._load(path))
                self.loading[path] = True

    async def _load(self, path):
        try:
            while self.loading[path]:
                self.loading[path] = False
                start = time.monotonic()
                await self._get(self.regions[path][1], self.updates, UPDATE)
                await asyncio.sleep(min(REST * (time.monotonic() - start), LONGEST_REST))
        finally:
            del self.loading[path]

    async def _get(self, url, times, headers=None):
        start = time.monotonic()
        text = (await self.client.get(url, headers=headers)).raise_for_status().text
        times.append((start, 1000 * (time.monotonic() - start)))
        for kinds, source in REGION.findall(text):
            self.regions[source.partition("?")[0]] = kinds.split(), html.unescape(source)
        return text
