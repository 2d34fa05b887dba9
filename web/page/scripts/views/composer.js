import { send } from "../call/call.js";
import { $ } from "../dom.js";

const IME_KEY_CODE = 229; // Safari ends the composition first, and leaves only this sign of it

const input = $("#message");
let sending = false;

input.addEventListener("keydown", (event) => {
  const converting = event.isComposing || event.keyCode === IME_KEY_CODE;
  if (event.key === "Enter" && converting) event.preventDefault();
});

// The words stay in the box until they have gone, so a call that fails loses nothing.
$("#composer").addEventListener("submit", async (event) => {
  event.preventDefault();
  const typed = input.value;
  if (sending || !typed.trim()) return;
  sending = true;
  const sent = await send({ type: "say", text: typed.trim() });
  sending = false;
  if (sent && input.value.startsWith(typed)) input.value = input.value.slice(typed.length);
});
