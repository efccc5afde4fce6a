// A player's page: the name box, the buttons, and what they send.

import { deal, stopDealing } from "./dealing.js";
import { byId, element, kept, setText } from "./dom.js";
import { card, draw } from "./felt.js";
import { connect, roomInLink } from "./line.js";
import { openMoving, showInvitation, showTables } from "./moving.js";
import { clink, flick, switchEffects, switchMusic } from "./sound.js";
import { costOfLeaving, partOf, seatOf, sentences, status } from "./words.js";

const DOUBLE_CLICK_MS = 500;
const WITHOUT_YOU = "If you have bet, the round may go on without you, and your hand then stands.";

const fromNotebook = new URLSearchParams(location.hash.slice(1));
const moveButtons = [...document.querySelectorAll("[data-move]")];
const dialogs = document.querySelectorAll("dialog");
let line, me, table, said = [], online, resting, freshAmount = true;

const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-").padEnd(16, "-");
const key = fromNotebook.get("key") ?? kept("localStorage", "key") ?? kept("localStorage", "key", newKey());

function sitDown() {
  const [name, room, code] = ["name", "room", "code"].map((id) => byId(id).value);
  me = null;
  line?.close();
  line = connect(() => ({ name: me ?? name, key, room, ...(code ? { type: "claim", code } : { type: "join" }) }), hear);
}

function showSeated(seated) {
  byId("door").hidden = seated;
  for (const id of ["felt", "controls", "move", "leave"]) byId(id).hidden = !seated;
}

function hear(message) {
  if (message.type === "seated") {
    me = byId("name").value = message.name;
    byId("code").value = "";
    online = true;
    kept("localStorage", "name", kept("sessionStorage", "name", me));
    kept("sessionStorage", "room", byId("room").value);
    setText("trouble", "");
    showSeated(true);
  } else if (message.type === "table") {
    if (message.step !== table?.step) setText("trouble", "");
    deal(message, show).forEach(flick);
  } else if (message.type === "tables") {
    showTables(message.tables, table.number, line);
  } else if (message.type === "invitation") {
    showInvitation(message, me, byId("room").value);
  } else if (message.reason) {
    for (const dialog of dialogs) dialog.close();
    if (message.type === "lost") online = false;
    setText("trouble", message.type === "lost" && table ? `${message.reason} ${WITHOUT_YOU}` : message.reason);
    if (message.final) showDoor(message.about);
    if (table) offer();
  }
}

function showDoor(about) {
  table = null;
  stopDealing();
  kept("sessionStorage", "name", "");
  showSeated(false);
  setText("table-number", "");
  if (about === "room") byId("room-box").hidden = false;
  byId("code-box").hidden = about !== "name";
  byId(about === "room" ? "room" : "name").focus();
}

function show(next) {
  const money = (state) => state?.seats.map((seat) => seat?.chips).join();
  if (money(next) !== money(table)) clink();
  table = next;
  if (!table.dealing) tell();
  setText("cost", costOfLeaving(table, me));
  offer();
  draw(table, me);
}

function tell() {
  setText("status", status(table, me));
  const log = byId("commentary"), now = sentences(table);
  log.append(...now.filter((each) => !said.includes(each)).map((each) => element("p", "", each)));
  while (log.children.length > 40) log.firstChild.remove();
  said = now;
}

/** Buttons are dimmed and never disabled, so that they keep the keyboard's focus. */
function offer() {
  const game = table.round, seat = seatOf(table, me), myTurn = game?.turn === me;
  const moves = myTurn ? game.moves : [];
  if (!seat) return; // Renamed, and the table with the new name is on its way.
  const dim = (button, usable) => button.setAttribute("aria-disabled", !usable || !online || Boolean(resting));
  for (const button of moveButtons) dim(button, !table.dealing && moves.includes(button.dataset.move));
  dim(byId("bet"), !seat.bet);
  dim(byId("restart"), true);
  byId("amount").max = Math.floor(seat.chips + seat.bet);
  byId("controls").classList.toggle("turn", myTurn);
  document.title = myTurn ? "Your turn! Blackjack" : "Blackjack";
  if ((game?.turn || table.dealing) && partOf(table, me)) showChoices(moves.includes("insure") ? "insurance" : "playing");
  else showChoices(seat.chips + seat.bet < 1 ? "broke" : "betting");
}

function showChoices(id) {
  if (!byId(id).hidden) return;
  const followed = document.hasFocus() && !document.activeElement.closest("header, dialog");
  for (const choices of document.querySelectorAll(".choices")) choices.hidden = choices.id !== id;
  if (id === "betting") {
    byId("amount").value = Math.min(byId("amount").value || 10, byId("amount").max);
    freshAmount = true;
  }
  if (followed) byId({ betting: "bet", broke: "restart" }[id] ?? "controls").focus({ preventScroll: true });
}

function press(button, message) {
  if (button.getAttribute("aria-disabled") === "true") return;
  line.send(message);
  setText("trouble", "");
  rest();
}

/** An answer can arrive, or a dialog close, between the two halves of a double click, so every button rests a moment. */
function rest() {
  resting = setTimeout(() => {
    resting = null;
    if (table) offer();
  }, DOUBLE_CLICK_MS);
  if (table) offer();
}

for (const button of moveButtons) {
  button.onclick = () => press(button, { type: "move", move: button.dataset.move, step: table.step });
}
for (const button of document.querySelectorAll("[data-add]")) {
  button.onclick = () => {
    const amount = byId("amount");
    amount.value = Math.min((freshAmount ? 0 : Number(amount.value)) + Number(button.dataset.add), amount.max);
    freshAmount = false;
    clink();
  };
}
for (const dialog of dialogs) dialog.onclose = rest;
byId("amount").oninput = () => (freshAmount = false);
byId("clear").onclick = () => (byId("amount").value = "");
byId("restart").onclick = () => press(byId("restart"), { type: "restart" });
byId("move").onclick = () => openMoving(line);
byId("leave").onclick = () => byId("leaving").showModal();
byId("go").onclick = () => line.send({ type: "leave" });
byId("effects").onchange = ({ target }) => switchEffects(target.checked);
byId("music").onchange = ({ target }) => switchMusic(target.checked);
byId("betting").onsubmit = (event) => {
  event.preventDefault();
  press(byId("bet"), { type: "bet", amount: byId("amount").valueAsNumber });
};
byId("door").onsubmit = (event) => {
  event.preventDefault();
  sitDown();
};
byId("controls").onkeydown = (event) => {
  if (event.repeat && event.key === "Enter") event.preventDefault();
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  moveButtons.find((button) => button.getAttribute("aria-keyshortcuts") === event.key.toLowerCase())?.click();
};

const returning = fromNotebook.get("name") ?? kept("sessionStorage", "name");
byId("fan").append(card("A♠"), card("K♥"));
byId("name").value ||= returning || kept("localStorage", "name") || "";
byId("room").value = roomInLink || kept("sessionStorage", "room") || "";
byId("code").value = fromNotebook.get("code") ?? "";
if (returning) sitDown();
