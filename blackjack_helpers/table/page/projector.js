// The projector's page: the leaderboard, and each busy table in turn.

import { byId, draw, element, setText } from "./felt.js";
import { connect, roomInLink } from "./line.js";
import { number, status } from "./words.js";

const VISIT_MS = 20000;

let table, arrivedAt = performance.now(), movedAt = 0;

const watch = (tableNumber) => ({ type: "watch", table: tableNumber, room: roomInLink });

function leader({ name, chips, restarts }) {
  const note = restarts && element("small", "", `${restarts} restart${restarts > 1 ? "s" : ""}`);
  return element("li", "", element("bdi", "name", name), note, element("b", "", number(chips)));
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
  setText("trouble", message.reason ?? "");
  if (message.type === "table") {
    if (message.step !== table?.step) movedAt = performance.now();
    table = message;
    draw(table);
    setText("status", status(table, null));
  } else if (message.type === "leaderboard") {
    byId("leaders").replaceChildren(...message.leaders.map(leader));
    setText("crowd", `${message.players} playing`);
    wander(message.tables);
  }
});
