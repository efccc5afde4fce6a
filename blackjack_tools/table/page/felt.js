// Draws a table. Cards and chips are the server's drawings.

import drawings from "./cards.js";
import { byId, element, setText } from "./dom.js";
import { OUTCOMES, number, partOf } from "./words.js";

const FORCED = { stand: "Table stood", decline: "Table declined" };
const SMALLEST_CARDS = 0.5;

const phone = matchMedia("(max-width: 700px), (max-height: 480px)");
const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font: "bold 100px system-ui" });
let clock = { step: null, ends: 0, length: 0 }, drawn;

export function card(face) {
  const holder = element("span", "card");
  holder.innerHTML = drawings[face ?? "back"];
  return holder;
}

const chips = (amount) => Object.assign(element("img", "chips"), { src: `chips/${amount}.svg`, alt: "" });
const unseen = (text) => element("span", "unseen", text);
const signed = (amount) => (amount ? ` ${amount > 0 ? "+" : "−"}${number(Math.abs(amount))}` : "");
const stake = (amount) => element("span", "stake", chips(amount), unseen("Bet "), number(amount));

/** A card keeps its own time, so that redrawing does not restart its flight. */
function dealt(face, time) {
  const made = card(face);
  made.style.animationDelay = `${time - performance.now()}ms`;
  return made;
}

/** The projector makes a name as large as its width allows. */
export function nameTag(name) {
  const made = element("bdi", "name", name);
  made.style.setProperty("--ems", ruler.measureText(name).width / 100);
  return made;
}

function group(label, made) {
  made.setAttribute("role", "group");
  made.setAttribute("aria-label", label);
  return made;
}

function hand(held) {
  const cards = element("div", "cards", ...held.cards.map((face, i) => dealt(face, held.times[i])));
  const total = held.total && element("span", `total ${held.total > 21 ? "bust" : ""}`, unseen("Total "), `${held.total}`);
  const words = held.outcome && element("span", held.winnings ? "word" : "", OUTCOMES[held.outcome]);
  const outcome = words && element("span", `outcome ${held.outcome}`, words, signed(held.winnings));
  const tally = element("div", "tally", total, outcome || (held.bet && stake(held.bet)));
  return element("div", `hand ${held.active ? "active" : ""}`, cards, tally);
}

function notes({ insurance, insurance_net: net, forced }) {
  const insured = insurance && element("span", "insured", net ? `Insurance${signed(net)}` : `Insured ${number(insurance)}`);
  return (insured || forced) && element("div", "notes", insured, forced && element("span", "forced", FORCED[forced]));
}

function timer() {
  const made = element("span", "timer");
  made.setAttribute("role", "timer");
  return made;
}

function seat(player, table, me) {
  if (!player) return element("div", "seat empty", element("div", "spot"), element("div", "plate", "Open seat"));
  const part = partOf(table, player.name), onTurn = table.round?.turn === player.name;
  const hands = part && element("div", "hands", ...part.hands.map(hand), notes(part));
  const spot = (player.bet || !part) && element("div", "spot", player.bet && stake(player.bet));
  const money = element("span", "money", number(player.chips), unseen(" chips"));
  const purse = element("div", "purse", chips(player.chips), money, !player.here && element("small", "", "away"), onTurn && timer());
  const plate = element("div", "plate", nameTag(player.name), purse);
  const marks = { me: player.name === me, turn: onTurn, away: !player.here, split: part?.hands.length > 1 };
  const classes = ["seat", ...Object.keys(marks).filter((mark) => marks[mark])].join(" ");
  return group(player.name, element("div", classes, hands, spot, plate));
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

/** Cards give way until everything fits. Names and numbers keep their size. */
function fit() {
  const felt = byId("felt"), seats = felt.lastElementChild;
  for (let scale = 1; scale >= SMALLEST_CARDS; scale *= 0.93) {
    felt.style.setProperty("--scale", scale);
    if (seats.offsetTop + seats.offsetHeight <= felt.clientHeight - parseFloat(getComputedStyle(felt).paddingBottom) + 1) return;
  }
}

function top(table) {
  const game = table.round;
  const held = game ? hand(game.dealer) : element("div", "outline");
  const dealer = group("Dealer", element("div", "dealer", element("span", "title", "Dealer"), held));
  const shoe = element("div", "shoe", card(null));
  shoe.setAttribute("aria-hidden", "true");
  const motto = element("p", "motto", element("b", "", "Blackjack pays 3 to 2"), "Dealer stands on 17 · Insurance pays 2 to 1");
  const countdown = table.seconds !== null && !game?.turn && element("p", "countdown", "Dealing in", timer());
  return [shoe, dealer, element("div", "middle", countdown || motto)];
}

/** On a phone, your own seat stands apart from the others, which scroll. */
export function draw(table, me) {
  const felt = byId("felt"), turnMoved = table.round?.turn !== drawn?.[0].round?.turn;
  drawn = [table, me];
  const length = Math.max(table.seconds * 1000, clock.step === table.step ? clock.length : 1);
  clock = { step: table.step, ends: table.endsAt, length };
  const seats = felt.querySelector(".seats") ?? felt.appendChild(group("Seats", element("div", "seats")));
  for (const old of [...felt.children]) if (old !== seats) old.remove();
  seats.before(...top(table));
  seats.replaceChildren(...table.seats.map((player) => seat(player, table, me)));
  const apart = phone.matches && seats.querySelector(".me");
  seats.tabIndex = apart ? 0 : -1;
  if (apart) seats.after(apart);
  setText("table-number", `Table ${table.number}`);
  showTime();
  fit();
  if (apart && turnMoved) seats.scrollTop = seats.querySelector(".turn")?.offsetTop ?? seats.scrollTop;
}

new ResizeObserver(() => drawn && !byId("felt").hidden && draw(...drawn)).observe(byId("felt"));
