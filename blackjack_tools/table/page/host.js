// The host's page: every name, and what can be done about it.

import { byId, element, kept, setText } from "./dom.js";
import { connect } from "./line.js";
import { number } from "./words.js";

const MOST_ROWS = 2000;

// The key leaves the address bar at once, in case this screen is the one on the projector.
const key = location.hash.slice(1) || kept("sessionStorage", "host") || "";
kept("sessionStorage", "host", key);
history.replaceState(null, "", location.pathname);
addEventListener("hashchange", () => location.reload());

let overview, request;

function ask(verb, question, effect, message) {
  request = message;
  setText("confirm", verb);
  setText("question", question);
  setText("effect", effect);
  setText("objection", "");
  Object.assign(byId("new-name"), { value: "", hidden: message.type !== "rename", disabled: message.type !== "rename" });
  byId("asking").showModal();
}

function action(verb, name, effect) {
  const button = element("button", "quiet", verb);
  button.setAttribute("aria-label", `${verb} ${name}`);
  button.onclick = () => ask(verb, `${verb} ${name}?`, effect, { type: verb.toLowerCase(), name });
  return button;
}

const who = (name) => element("p", "", element("bdi", "name", name), element("small", ""));

const playerRow = (name) => element("li", "", who(name),
  action("Rename", name, "They keep their chips and their seat. The old name goes out of use."),
  action("Free", name, "For someone who has lost their device: whoever next joins under this name gets it, with its chips."),
  action("Remove", name, "They lose their seat and their chips, and the name goes out of use. This cannot be undone."),
);
const retiredRow = (name) => element("li", "", who(name), action("Free", name, "Anyone can then take this name."));

/** A row stays the same element while its name is listed, so a click or the focus never passes to another player. */
function list(id, names, newRow) {
  const holder = byId(id), rows = new Map([...holder.children].map((row) => [row.dataset.name, row]));
  const listed = new Set(names);
  for (const [name, row] of rows) if (!listed.has(name)) row.remove();
  return names.map((name, i) => {
    const row = rows.get(name) ?? holder.insertBefore(newRow(name), holder.children[i] ?? null);
    row.dataset.name = name;
    return row;
  });
}

function details({ chips, table, here, free }) {
  const facts = [`${number(chips)} chips`, table && `table ${table}`, !here && "away", free && "name is free"];
  return facts.filter(Boolean).join(" · ");
}

function show() {
  const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const typed = plain(byId("search").value.trim()), sought = (name) => plain(name).includes(typed);
  const found = overview.players.filter((player) => sought(player.name)), shown = found.slice(0, MOST_ROWS);
  const rows = list("players", shown.map((player) => player.name), playerRow);
  rows.forEach((row, i) => (row.querySelector("small").textContent = details(shown[i])));
  list("retired", overview.retired.filter(sought).slice(0, MOST_ROWS), retiredRow);
  setText("more", found.length > MOST_ROWS ? `${number(found.length - MOST_ROWS)} more. Type part of a name to find it.` : "");
  setText("crowd", `${number(overview.players.filter((player) => player.here).length)} here`);
  setText("door", overview.open ? "Close the door" : "Open the door");
  byId("out-of-use").hidden = !overview.retired.length;
  byId("projector").href = `projector?room=${overview.room}`;
  byId("desk").hidden = false;
}

const line = connect(() => ({ type: "host", key }), (message) => {
  if (message.type === "overview") {
    overview = message;
    setText("trouble", "");
    show();
  } else if (message.type === "done") {
    setText("status", message.what);
  } else if (message.about === "change") {
    byId("asking").showModal();
    setText("objection", message.reason);
  } else if (message.reason) {
    byId("asking").close();
    byId("desk").hidden = true;
    setText("trouble", message.reason);
  }
});

byId("search").oninput = show;
byId("door").onclick = () => line.send({ type: "door", open: !overview.open });
byId("cancel").onclick = () => byId("asking").close();
byId("new-game").onclick = () => ask(
  "Start a new game",
  "Start a new game?",
  "Everyone who is here starts again with 1,000 chips, names that are away are dropped, and the door opens. " +
    "The address stays the same. A copy of this game is kept.",
  { type: "new_game" },
);
byId("answer").onsubmit = () => line.send(request.type === "rename" ? { ...request, to: byId("new-name").value } : request);

// The second half of a double tap would undo the first, or land on a button that the first has just uncovered.
addEventListener("click", (event) => {
  if (event.detail < 2) return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });
