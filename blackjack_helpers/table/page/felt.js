// Draws a table. Cards and chips are the server's drawings, and names are only ever set as text.

import drawings from "./cards.js";
import { OUTCOMES, number, partOf } from "./words.js";

const CARD_GAP_MS = 130;

let dealtAt = new Map(); // When each card lands, so that redrawing does not restart its flight.
let landing = 0, arrivals = [], scene = "";
let clock = { step: null, ends: 0, length: 0 };

export const byId = (id) => document.getElementById(id);

export function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  made.className = classes;
  made.append(...children.filter(Boolean));
  return made;
}

export function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

export function card(face) {
  const holder = element("span", "card");
  holder.innerHTML = drawings[face ?? "back"];
  return holder;
}

const chips = (amount) => Object.assign(element("img", "chips"), { src: `chips/${amount}.svg`, alt: "" });
const unseen = (text) => element("span", "unseen", text);
const signed = (amount) => (amount ? ` ${amount > 0 ? "+" : "−"}${number(Math.abs(amount))}` : "");

function after(time, made) {
  made.style.animationDelay = `${time - performance.now()}ms`;
  return made;
}

function group(label, made) {
  made.setAttribute("role", "group");
  made.setAttribute("aria-label", label);
  return made;
}

/** Each card with a key that survives a split: its owner, its face, and which copy of that face it is. */
function keyed(owner, hands) {
  const copies = {};
  return hands.map((hand) => hand.cards.map((face) => `${owner}/${face}/${(copies[face] = (copies[face] ?? 0) + 1)}`));
}

/** Give the new cards their turns: round the table first, and the dealer's draws last. */
function schedule(table) {
  if (scene !== (scene = `${table.number}/${table.deal}`)) dealtAt = new Map();
  const game = table.round, now = performance.now();
  const hands = game ? [...game.seats.flatMap((seat) => keyed(seat.name, seat.hands)), ...keyed("", [game.dealer])] : [];
  const order = dealtAt.size ? hands : [hands.map((keys) => keys[0]), hands.map((keys) => keys[1]), ...hands];
  arrivals = [];
  for (const key of order.flat()) {
    if (dealtAt.has(key)) continue;
    arrivals.push(arrivals.length * CARD_GAP_MS);
    dealtAt.set(key, (landing = now + arrivals.at(-1)));
  }
}

function hand(held, keys) {
  const cards = element("div", "cards", ...held.cards.map((face, i) => after(dealtAt.get(keys[i]), card(face))));
  const total = element("span", `total ${held.total > 21 ? "bust" : ""}`, unseen("Total "), `${held.total}`);
  const words = held.outcome && element("span", held.winnings ? "word" : "", OUTCOMES[held.outcome]);
  const outcome = words && after(landing + 300, element("span", `outcome ${held.outcome}`, words, signed(held.winnings)));
  const below = outcome || (held.bet && stake(held.bet));
  return element("div", `hand ${held.active ? "active" : ""}`, element("div", "spread", cards, total), below);
}

const stake = (amount) => element("span", "stake", chips(amount), unseen("Bet "), number(amount));

function timer() {
  const made = element("span", "timer");
  made.setAttribute("role", "timer");
  return made;
}

function seat(player, table, me) {
  if (!player) return element("div", "seat empty", element("div", "spot"), element("div", "plate", "Open seat"));
  const part = partOf(table, player.name), onTurn = table.round?.turn === player.name;
  const keys = part && keyed(player.name, part.hands);
  const hands = part && element("div", "hands", ...part.hands.map((held, i) => hand(held, keys[i])));
  const spot = (player.bet || !part) && element("div", "spot", player.bet && stake(player.bet));
  const insured = part?.insurance && element("span", "insured", `Insured ${number(part.insurance)}`);
  const name = element("bdi", "name", player.name);
  const money = element("span", "money", number(player.chips), unseen(" chips"), !player.here && " · away");
  const plate = element("div", "plate", chips(player.chips), element("div", "who", name, money), onTurn && timer());
  const marks = { me: player.name === me, turn: onTurn, away: !player.here, split: part?.hands.length > 1 };
  const classes = ["seat", ...Object.keys(marks).filter((mark) => marks[mark])].join(" ");
  return group(player.name, element("div", classes, hands, insured, spot, plate));
}

function showTime() {
  const left = Math.max(clock.ends - performance.now(), 0);
  for (const dial of document.querySelectorAll(".timer")) {
    dial.textContent = Math.ceil(left / 1000);
    dial.setAttribute("aria-label", `${dial.textContent} seconds left`);
    dial.style.setProperty("--left", left / clock.length);
    dial.classList.toggle("late", left < 5000);
  }
}
setInterval(showTime, 200);

/** Draw the table, and return in how many milliseconds each new card is dealt. */
export function draw(table, me) {
  schedule(table);
  const game = table.round, left = table.seconds * 1000;
  const length = Math.max(left, clock.step === table.step ? clock.length : 1);
  clock = { step: table.step, ends: performance.now() + left, length };
  const held = game ? hand(game.dealer, keyed("", [game.dealer])[0]) : element("div", "outline");
  const dealer = group("Dealer", element("div", "dealer", element("span", "title", "Dealer"), held));
  const shoe = element("div", "shoe", card(null));
  shoe.setAttribute("aria-hidden", "true");
  const motto = element("p", "motto", element("b", "", "Blackjack pays 3 to 2"), "Dealer stands on 17 · Insurance pays 2 to 1");
  const countdown = table.seconds !== null && !game?.turn && element("p", "countdown", "Dealing in", timer());
  const seats = element("div", "seats", ...table.seats.map((player) => seat(player, table, me)));
  byId("felt").replaceChildren(shoe, dealer, element("div", "middle", countdown || motto), seats);
  setText("table-number", `Table ${table.number}`);
  showTime();
  return arrivals;
}
