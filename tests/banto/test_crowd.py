import asyncio

from banto.server import crowd


def test_updates_take_turns_and_hold_up_neither_a_page_nor_each_other_for_long():
    entered = []

    async def visit():
        all_in = asyncio.Event()

        async def application(scope, receive, send):
            entered.append(scope["path"])
            if len(entered) == 3:
                all_in.set()
            await all_in.wait()

        admit = crowd.orderly(application)
        requests = {"/first": [crowd.UPDATE], "/second": [crowd.UPDATE], "/page": []}
        scopes = ({"path": path, "headers": headers} for path, headers in requests.items())
        await asyncio.wait_for(asyncio.gather(*(admit(one, None, None) for one in scopes)), 30)

    asyncio.run(visit())
    assert entered[-1] == "/second"
