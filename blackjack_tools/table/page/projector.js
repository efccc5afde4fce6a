// The projector's page: the leaderboard, and each busy table in turn.

import { deal } from "./dealing.js";
import { byId, element, setText } from "./dom.js";
import { draw, nameTag } from "./felt.js";
import { connect, roomInLink } from "./line.js";
import { number, status } from "./words.js";

const VISIT_MS = 20000;
const OTHER_ROOM = "This address is out of use. Open the projector's link that `blackjack table` has just printed.";

let table, arrivedAt = performance.now(), movedAt = 0;

const watch = (tableNumber) => ({ type: "watch", table: tableNumber, room: roomInLink });

function leader({ name, chips, restarts }) {
  const note = restarts && element("small", "", `${restarts} restart${restarts > 1 ? "s" : ""}`);
  return element("li", "", nameTag(name), note, element("b", "", number(chips)));
}

function showLeaders(leaders) {
  const list = byId("leaders");
  list.replaceChildren(...leaders.map(leader));
  while (list.children.length > 1 && list.scrollHeight > list.clientHeight + 1) list.lastChild.remove();
}

function show(next) {
  if (next.step !== table?.step || table.dealing) movedAt = performance.now();
  table = next;
  if (!table.dealing) setText("status", status(table, null));
  draw(table);
}

/** Move on from an empty table, or after a visit, once its round's result has been seen. */
function wander(busy) {
  const now = performance.now(), next = busy.find((each) => each > table.number) ?? busy[0];
  const seenEnough = now - arrivedAt > VISIT_MS && !table.round?.turn && now - movedAt > 3000;
  if (next && next !== table.number && (seenEnough || !busy.includes(table.number))) {
    arrivedAt = now;
    line.send(watch(next));
  }
}

const line = connect(() => watch(table?.number ?? 1), (message) => {
  if (message.reason) {
    document.body.classList.add("dead");
    setText("trouble", message.about === "room" ? OTHER_ROOM : message.reason);
  } else if (document.body.classList.contains("dead")) {
    line.close();
    location.reload(); // The server may have come back with another address.
  } else if (message.type === "table") {
    deal(message, show);
  } else if (message.type === "leaderboard") {
    byId("closed").hidden = message.open;
    if (!table.dealing || table.round.turn) showLeaders(message.leaders);
    setText("crowd", `${message.players} playing`);
    wander(message.tables);
  }
});
