"""A plan, as one reviewer's script sees it."""


class Reader:
    def __init__(self, api, task_id):
        self.api, self.url = api, f"/tasks/{task_id}/plan"

    def __getitem__(self, key):
        return self.api.get(self.url)[key]

    def line_of(self, text):
        return next(n for n, line in enumerate(self["content"].split("\n"), 1) if text in line)

    def comment(self, on, body="A remark.", *, expect=None, **fields):
        """`on` is some text of a line, a pair of line numbers, or None for the whole plan."""
        start, end = (self.line_of(on),) * 2 if isinstance(on, str) else on or (None, None)
        fields |= {"startLine": start, "endLine": end, "body": body}
        return self.api.post(f"{self.url}/threads", fields, expect=expect)

    def submit(self, verdict, body="", *, revision=None, expect=None):
        fields = {"verdict": verdict, "revision": revision or self["revision"], "body": body}
        return self.api.post(f"{self.url}/reviews", fields, expect=expect)

    def edit(self, old, new):
        assert old in self["content"]
        return self.api.put(self.url, {"content": self["content"].replace(old, new)})

    def finalize(self, *, expect=None):
        return self.api.post(f"{self.url}/finalize", {"revision": self["revision"]}, expect=expect)

    def items(self, name):
        return self.api.get(f"{self.url}/{name}")["items"]

    @property
    def threads(self):
        return self.items("threads")

    def __getattr__(self, method):
        """get, post, put, patch and delete, below the plan's address."""
        call = getattr(self.api, method)
        return lambda path, *args, **options: call(f"{self.url}/{path}", *args, **options)
