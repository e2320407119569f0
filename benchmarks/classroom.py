"""Twenty visitors on one server over loopback, each with a table of its own (Cleveland, with the outcome renamed).
Each moves beta to a new value every 5 s for 40 s, and polls for validation as a browser does. They speak Streamlit's
WebSocket protocol directly, since twenty browsers would take the cores; so the browser's own drawing is not counted."""

import asyncio
import secrets
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.harness import Row, duration, within

VISITORS, MOVES, PAUSE = 20, 8, 5.0


class Student:
    def __init__(self, socket: object) -> None:
        self.socket, self.widgets, self.polls = socket, {}, {}

    async def rerun(self, *states: object, fragment: str = "") -> str:
        """Ask for a rerun of the Rules page, and return all the text that it drew."""
        from streamlit.proto.BackMsg_pb2 import BackMsg
        from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

        request, text, polls = BackMsg(), [], {}
        request.rerun_script.page_name, request.rerun_script.fragment_id = "rules", fragment
        request.rerun_script.is_auto_rerun = bool(fragment)
        request.rerun_script.widget_states.widgets.extend(states)
        await self.socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(), 120))
            kind, element = message.WhichOneof("type"), message.delta.new_element
            if kind == "auto_rerun":
                polls[message.auto_rerun.fragment_id] = message.auto_rerun.interval
            elif kind == "delta":
                self.widgets[element.slider.label] = element.slider.id
                text += [element.heading.body, element.markdown.body, element.alert.body]
            elif kind == "script_finished" and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                if message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:  # the whole page, not a fragment
                    self.polls = polls
                return " ".join(text)

    async def poll(self) -> str:
        fragment, interval = next(iter(self.polls.items()))
        await asyncio.sleep(interval)
        return await self.rerun(fragment=fragment)


async def _attend(address: str, cookie: str, number: int) -> tuple[list[float], int]:
    from streamlit.proto.WidgetStates_pb2 import WidgetState
    from websockets.asyncio.client import connect

    await asyncio.sleep(PAUSE * number / VISITORS)
    url = address.replace("http", "ws") + "/_stcore/stream"
    async with connect(
        url, additional_headers={"Cookie": cookie}, subprotocols=["streamlit"], max_size=None, proxy=None
    ) as socket:
        student, times, faults = Student(socket), [], 0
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
            for number in range(VISITORS):
                cleveland.frame().rename(columns={"heart disease": f"illness{number}x"}).to_csv(
                    Path(folder, "own.csv"), index=False
                )
                user = Visitor(browser, address).go(f"?token={token}").upload(Path(folder, "own.csv"))
                user.choose("Outcome", f"illness{number}x").click("yes (139 rows)")
                cookies.append("; ".join(f"{each['name']}={each['value']}" for each in user.context.cookies()))
                user.context.close()

        async def lesson() -> list[tuple[list[float], int]]:
            return await asyncio.gather(*(_attend(address, cookie, number) for number, cookie in enumerate(cookies)))

        times, faults = zip(*asyncio.run(lesson()), strict=True)
    yield within("Beta to rules sent, 95th percentile", float(np.quantile(times, 0.95)), 2)
    yield Row("Beta to rules sent, median", duration(float(np.median(times))))
    yield Row("Errors, or another visitor's data", f"{sum(faults)} in {np.size(times)} moves", "0", sum(faults) == 0)
