// The Move dialog: to a friend's table, or to another device.

import { byId, element, setText } from "./dom.js";

const SEATS = 5;

export function openMoving(line) {
  byId("invitation").hidden = true;
  byId("tables").replaceChildren();
  byId("invite").onclick = () => line.send({ type: "invite" });
  line.send({ type: "tables" });
  byId("moving").showModal();
}

export function showTables(tables, current, line) {
  const row = ({ number, names }) => {
    const why = number === current ? "You are here" : names.length === SEATS && "Full";
    const sit = element("button", "", `Sit at table ${number}`);
    sit.onclick = () => {
      line.send({ type: "sit", table: number });
      byId("moving").close();
    };
    const who = names.length ? names.flatMap((name, i) => [i && ", ", element("bdi", "", name)]) : ["empty"];
    return element("li", "", element("p", "", element("b", "", `Table ${number}: `), ...who), why ? element("i", "", why) : sit);
  };
  byId("tables").replaceChildren(...tables.map(row));
}

export function showInvitation({ code, minutes }, name, room) {
  const address = `${location.origin}/${room && `?room=${room.replace(/\s/g, "").toUpperCase()}`}`;
  setText("own-code", code);
  setText("minutes", `${minutes}`);
  setText("call", `join("${address}", ${JSON.stringify(name)}, code="${code}")`);
  byId("invitation").hidden = false;
}
