"""Twenty visitors on one server over loopback, each with a table of its own (Cleveland, with the outcome renamed).
Each moves beta to a new value every 5 s for 40 s, and polls for validation as a browser does. They speak Streamlit's
WebSocket protocol directly, since twenty browsers would take the cores; so the browser's own drawing is not counted.
Then three of them run permutation tests that take minutes, while a fourth fits and validates a panel. The
fourth then starts a comparison and stops it in the queue, and the others stop theirs in turn."""

import asyncio
import secrets
import tempfile
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

import numpy as np

from benchmarks.harness import Row, duration, within

VISITORS, MOVES, PAUSE = 20, 8, 5.0


class Student:
    def __init__(self, socket: object, page: str) -> None:
        self.socket, self.page, self.widgets, self.polls = socket, page, {}, {}
        self.page_hash = ""  # without it, the rerun that ends a poll would open the first page

    async def rerun(self, *states: object, fragment: str = "") -> str:
        """Ask for a rerun of the page, and return all the text that it drew."""
        from streamlit.proto.BackMsg_pb2 import BackMsg
        from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

        request, text, polls = BackMsg(), [], {}
        request.rerun_script.page_name, request.rerun_script.fragment_id = self.page, fragment
        request.rerun_script.page_script_hash = self.page_hash
        request.rerun_script.is_auto_rerun = bool(fragment)
        request.rerun_script.widget_states.widgets.extend(states)
        await self.socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(), 120))
            kind, element = message.WhichOneof("type"), message.delta.new_element
            if kind == "auto_rerun":
                polls[message.auto_rerun.fragment_id] = message.auto_rerun.interval
            elif kind == "navigation":
                self.page_hash = message.navigation.page_script_hash
            elif kind == "delta":
                self.widgets |= {
                    widget.label: widget.id for widget in (element.slider, element.selectbox, element.button)
                }
                text += [element.heading.body, element.markdown.body, element.alert.body, element.progress.text]
            elif kind == "script_finished" and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                if message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:  # the whole page, not a fragment
                    self.polls = polls
                return " ".join(text)

    async def poll(self) -> str:
        fragment, interval = next(iter(self.polls.items()))
        await asyncio.sleep(interval)
        return await self.rerun(fragment=fragment)

    async def stop(self) -> float:
        """The seconds from Stop until the page says so, and the work has ended."""
        from streamlit.proto.WidgetStates_pb2 import WidgetState

        start, pressed = time.perf_counter(), WidgetState(id=self.widgets["Stop"], trigger_value=True)
        text = await self.rerun(pressed, fragment=next(iter(self.polls)))
        assert "was stopped" in text
        while self.polls:
            await self.poll()
        return time.perf_counter() - start


@asynccontextmanager
async def _seated(address: str, cookie: str, page: str) -> AsyncIterator[Student]:
    from websockets.asyncio.client import connect

    url = address.replace("http", "ws") + "/_stcore/stream"
    async with connect(
        url, additional_headers={"Cookie": cookie}, subprotocols=["streamlit"], max_size=None, proxy=None
    ) as socket:
        yield Student(socket, page)


async def _behind_long_jobs(address: str, cookies: list[str]) -> tuple[float, float, float]:
    """The seconds for a fourth visitor's panel, for their Stop in the queue, and for the slowest Stop of a long job."""
    from streamlit.proto.WidgetStates_pb2 import WidgetState

    enough = asyncio.Event()

    async def keep_polling(student: Student) -> Student:
        while not enough.is_set():
            assert student.polls, "a long job ended too soon"
            await student.poll()
        return student

    async with AsyncExitStack() as stack:
        three = [await stack.enter_async_context(_seated(address, cookie, "compare")) for cookie in cookies[:3]]
        for student in three:  # each comparison first, so that none has to take turns with a long job
            await student.rerun()
            while student.polls:
                await student.poll()
        polling = []
        for student in three:
            text = await student.rerun(WidgetState(id=student.widgets["Permutation test"], string_value="499 shuffles"))
            while "Shuffling the outcomes" not in text:
                text = await student.poll()
            polling.append(asyncio.create_task(keep_polling(student)))
        fourth = await stack.enter_async_context(_seated(address, cookies[3], "panels"))
        start = time.perf_counter()
        text = await fourth.rerun()
        while "it had not seen" not in text:
            text = await fourth.poll()
        taken = time.perf_counter() - start
        comparing = await stack.enter_async_context(_seated(address, cookies[3], "compare"))
        text = await comparing.rerun()
        while "Taking turns" not in text:
            text = await comparing.poll()
        queued = await comparing.stop()
        enough.set()
        return taken, queued, max([await student.stop() for student in await asyncio.gather(*polling)])


async def _attend(address: str, cookie: str, number: int) -> tuple[list[float], int]:
    from streamlit.proto.WidgetStates_pb2 import WidgetState

    await asyncio.sleep(PAUSE * number / VISITORS)
    async with _seated(address, cookie, "rules") as student:
        times, faults = [], 0
        await student.rerun()
        for beta in np.random.default_rng(number).permutation(np.arange(5, 45) / 100)[:MOVES]:
            state = WidgetState(id=next(key for label, key in student.widgets.items() if label.startswith("Beta")))
            state.double_array_value.data.append(beta)
            start = time.perf_counter()
            text = await student.rerun(state)
            while "THEN" not in text and student.polls:
                text = await student.poll()
            times.append(time.perf_counter() - start)
            others = [other for other in range(VISITORS) if other != number and f"illness{other}x" in text]
            faults += bool(others) or "fault" in text or f"illness{number}x" not in text
            while student.polls and time.perf_counter() - start < PAUSE - 0.5:
                await student.poll()
            await asyncio.sleep(PAUSE - (time.perf_counter() - start))
        return times, faults


def measure() -> Iterator[Row]:
    from medsel_core.data.examples import cleveland
    from tests.browsing import Visitor, chromium, serving

    token, cookies = secrets.token_urlsafe(24), []
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(Path(folder, "log"), "--host", "127.0.0.1", env={"MEDSEL_TOKEN": token}) as address,
    ):
        with chromium() as browser:
            user = Visitor(browser, address)  # one for all, since it keeps the app's scripts in its cache
            for number in range(VISITORS):
                cleveland.frame().rename(columns={"heart disease": f"illness{number}x"}).to_csv(
                    Path(folder, "own.csv"), index=False
                )
                user.go(f"?token={token}").upload(Path(folder, "own.csv"))
                user.choose("Outcome", f"illness{number}x").click("yes (139 rows)")
                cookies.append("; ".join(f"{each['name']}={each['value']}" for each in user.context.cookies()))
                user.context.clear_cookies()

        async def lesson() -> list[tuple[list[float], int]]:
            return await asyncio.gather(*(_attend(address, cookie, number) for number, cookie in enumerate(cookies)))

        times, faults = zip(*asyncio.run(lesson()), strict=True)
        fourth, queued, running = asyncio.run(_behind_long_jobs(address, cookies))
    yield within("Beta to rules sent, 95th percentile", float(np.quantile(times, 0.95)), 2)
    yield Row("Beta to rules sent, median", duration(float(np.median(times))))
    yield Row("Errors, or another visitor's data", f"{sum(faults)} in {np.size(times)} moves", "0", sum(faults) == 0)
    yield within("A panel validated while three others run long jobs", fourth, 5)
    yield within("Stop, behind three long jobs", queued, 1)
    yield within("Stop of a running job, the slowest of three", running, 1)
