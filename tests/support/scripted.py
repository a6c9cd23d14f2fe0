"""A storyteller that says what a test tells it to."""

from stones.agents.models.storyteller import Reply, Status, Storyteller, Unavailable


class Scripted(Storyteller):
    """Answers with each reply in turn, then raises `Unavailable`.

    A reply is text, a `Reply`, an exception to raise, or a function of the request that gives one.
    A function is never used up. Keywords give a job its own: `Scripted(tails=["The rope snaps."])`.
    """

    def __init__(self, *replies, name="scripted", **by_job):
        self.name = name
        self.requests = []
        self._replies = list(replies)
        self._by_job = {job: list(own) if isinstance(own, list) else [own] for job, own in by_job.items()}

    @property
    def status(self):
        return Status(self.name)

    def model(self, role):
        return self.name

    async def ask(self, request):
        self.requests.append(request)
        replies = self._by_job.get(request.job, self._replies)
        if not replies:
            raise Unavailable("The script has run out.")
        reply = replies[0](request) if callable(replies[0]) else replies.pop(0)
        if isinstance(reply, Exception):
            raise reply
        return Reply(reply) if isinstance(reply, str) else reply
