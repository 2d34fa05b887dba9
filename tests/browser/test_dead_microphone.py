"""A microphone that gives only zeros or is unplugged, and a user who is merely quiet."""

import asyncio

import numpy as np
import pytest
import pytest_asyncio

from audio.recorder import Recorder
from tests.support.browser import button, chromium, expect, is_live, notices, says
from web.protocol.events import StateChanged

pytestmark = pytest.mark.asyncio(loop_scope="module")

RATE = 48_000
ZEROS = np.zeros(RATE, np.float32)
LAST_BIT = np.random.default_rng(0).choice([-1.5, 0, 1.5], 30 * RATE).astype(np.float32) / 2**15
NO_SOUND = "No sound is coming"

# Chromium's pretend microphones, with plugs. The default is the first that is plugged in.
PLUGS = """
const media = navigator.mediaDevices;
const [list, capture] = [media.enumerateDevices.bind(media), media.getUserMedia.bind(media)];
const unplugged = new Set();
window.opened = [];
media.enumerateDevices = async () => (await list()).filter(
  ({ label }) => /Input \\d/.test(label) && !unplugged.has(label.at(-1)),
);
media.getUserMedia = async ({ audio }) => {
  const wanted = ({ deviceId }) => deviceId === (audio.deviceId?.exact ?? deviceId);
  const device = (await media.enumerateDevices()).find(wanted);
  if (!device) throw new DOMException("", "NotFoundError");
  const stream = await capture({ audio: { ...audio, deviceId: { exact: device.deviceId } } });
  opened.push(stream.getTracks()[0]);
  return stream;
};
window.plug = (number, isIn) => {
  unplugged[isIn ? "delete" : "add"](number);
  const track = opened.at(-1);
  if (!isIn && track.readyState === "live" && track.label.endsWith(number)) {
    track.stop();
    track.dispatchEvent(new Event("ended"));
  }
  media.dispatchEvent(new Event("devicechange"));
};
"""


@pytest.fixture(scope="module")
def wav(tmp_path_factory):
    return tmp_path_factory.mktemp("microphone") / "sound.wav"


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser(wav):
    async with chromium(microphone=wav) as browser:
        yield browser


def record(wav, sound):
    """What a microphone gives from the next time that it opens."""
    with Recorder(wav, RATE, (RATE,)) as recorder:
        recorder.write(sound)


@pytest.fixture
def dial(tab, site, wav):
    async def dial(sound, chosen=None):
        record(wav, sound)
        await tab.clock.install()
        await tab.add_init_script(PLUGS)
        await tab.goto(site.url)
        if chosen:
            await button(tab, "Settings").click()
            await tab.locator("#microphones").select_option(label=f"Fake Audio Input {chosen}")
            await tab.keyboard.press("Escape")
        await button(tab, "Start talking").click()
        await expect(tab.locator("#state")).to_have_text("Listening")
        return await site.call()

    return dial


async def let_pass(page, seconds):
    """On the page's clock, slowly enough for its pings to be answered."""
    for _ in range(seconds):
        await page.clock.run_for(1000)
        await asyncio.sleep(0.03)


async def opened(page):
    """The number of each microphone that has been opened."""
    return await page.evaluate("opened.map(({ label }) => label.at(-1)).join('')")


async def sends(page, number):
    await page.wait_for_function(
        """number => {
          const { track } = peers.at(-1).getSenders()[0];
          return track?.readyState === "live" && track.label.endsWith(number);
        }""",
        arg=str(number),
    )


async def test_zeros_are_reported_after_one_reopening_and_until_there_is_sound(tab, dial, wav):
    call = await dial(ZEROS, chosen=2)
    await button(tab, "Mute").click()
    await let_pass(tab, 8)
    call.send(StateChanged(state="speaking"))
    await expect(tab.locator("#state")).to_have_text("Speaking")
    await button(tab, "Mute").click()
    await let_pass(tab, 8)
    assert (await opened(tab), await notices(tab).count()) == ("2", 0)

    call.send(StateChanged(state="listening"))
    await expect(tab.locator("#state")).to_have_text("Listening")
    await let_pass(tab, 12)
    await says(tab, NO_SOUND)
    await expect(tab.locator("#state")).to_have_text("No sound")
    assert await opened(tab) == "22"

    record(wav, LAST_BIT)
    await button(tab, "Pick another").click()
    await tab.locator("#microphones").select_option(index=1)
    await expect(notices(tab)).to_have_count(0)
    await expect(tab.locator("#state")).to_have_text("Listening")


async def test_the_faintest_room_is_no_alarm_but_the_systems_mute_is(tab, dial):
    await dial(LAST_BIT)
    await tab.wait_for_function("() => opened[0].stats.deliveredFramesDuration > 300")
    await let_pass(tab, 8)
    assert (await opened(tab), await notices(tab).count()) == ("1", 0)

    await tab.evaluate(
        "Object.defineProperty(opened[0], 'muted', { value: 1, configurable: true })"
    )
    await says(tab, "The system has muted")
    await tab.evaluate("delete opened[0].muted")
    await expect(notices(tab)).to_have_count(0)
    await expect(tab.locator("#announcer")).to_have_text("The microphone works again")
    assert await opened(tab) == "1"


async def test_what_each_history_of_levels_means(tab, site):
    zeros, room, speech = -400, -70, -25
    histories = [  # seconds at each level
        ("dead", [(7, zeros)]),
        ("suspect", [(5, room), (4, zeros)]),
        ("dead", [(1, zeros), (3, room), (2, speech), (7, zeros)]),  # slow to start, then muted
        ("alive", [(9, zeros), (1, room)]),
        ("dead", [(9, zeros), (3, room), (7, zeros)]),  # muted a second time
        ("dead", [(9, zeros), (30, speech), (7, zeros)]),  # and beside a television
        ("alive", [(600, -100)]),
        ("alive", [(1, zeros), (3, speech), (0.5, room), (600, zeros)]),  # behind a gate
    ]
    await tab.goto(site.url)
    verdicts = await tab.evaluate(
        """async histories => {
          const { Silence, TICK_MS } = await import("/page/scripts/call/silence.js");
          const ticks = ([seconds, level]) => Array(seconds * 1000 / TICK_MS).fill(level);
          return histories.map(([, history]) => {
            const silence = new Silence();
            return history.flatMap(ticks).map((level) => silence.hear(level)).at(-1);
          });
        }""",
        histories,
    )
    assert verdicts == [verdict for verdict, _ in histories]


@pytest.mark.parametrize(("chosen", "notice"), [(None, "Input 2” is on"), (1, "default is on")])
async def test_another_stands_in_until_the_unplugged_one_is_back(tab, dial, chosen, notice):
    await dial(LAST_BIT, chosen)
    await button(tab, "Mute").click()
    await tab.evaluate("plug('1', false)")
    await says(tab, notice)
    await sends(tab, 2)
    assert not await is_live(tab)

    await tab.evaluate("plug('1', true)")
    await sends(tab, 1)
    await expect(notices(tab)).to_have_count(0)
    await expect(tab.locator("#state")).to_have_text("Muted")


async def test_the_only_microphone_comes_back_by_itself_but_not_after_the_call(tab, dial):
    call = await dial(LAST_BIT)
    await tab.evaluate("plug('2', false), plug('1', false)")
    await says(tab, "Plug it in again")
    await expect(tab.locator("#state-hint")).to_have_text("Microphone off")
    await tab.evaluate("plug('1', true)")
    await sends(tab, 1)
    await expect(notices(tab)).to_have_count(0)
    assert await is_live(tab) and not call.over

    await tab.evaluate("plug('1', false)")
    await says(tab, "Plug it in again")
    await button(tab, "End").click()
    await tab.evaluate("plug('1', true)")
    await let_pass(tab, 2)
    assert (await opened(tab), await notices(tab).count()) == ("11", 0)
