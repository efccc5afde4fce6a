// When each card lands, and what may be shown until it has.

import { partOf, seatOf } from "./words.js";

const CARD_GAP_MS = 130, FLIGHT_MS = 400;

const stillness = matchMedia("(prefers-reduced-motion: reduce)");
let dealtAt = new Map(), latest, settled, nextLanding;

/** Each card with a key that survives a split: its owner, its face, and which copy of that face it is. */
function keyed(owner, hands) {
  const copies = {};
  return hands.map((hand) => hand.cards.map((face) => `${owner}/${face}/${(copies[face] = (copies[face] ?? 0) + 1)}`));
}

/** Give the new cards their turns: round the table first, and the dealer's draws last. */
function schedule(table) {
  if (table.deal !== latest?.deal) dealtAt = new Map();
  const game = table.round, now = performance.now();
  const hands = game ? [...game.seats.flatMap((seat) => keyed(seat.name, seat.hands)), ...keyed("", [game.dealer])] : [];
  const order = dealtAt.size ? hands : [hands.map((keys) => keys[0]), hands.map((keys) => keys[1]), ...hands];
  const fresh = [...new Set(order.flat())].filter((key) => !dealtAt.has(key));
  const watched = table.number === latest?.number, flying = watched && !stillness.matches && !document.hidden;
  fresh.forEach((key, i) => dealtAt.set(key, flying ? now + i * CARD_GAP_MS : now - 2 * FLIGHT_MS));
  return watched ? fresh.map((_, i) => i * CARD_GAP_MS) : [];
}

function timed(owner, hands, now) {
  return keyed(owner, hands).map((keys, i) => {
    const times = keys.map((key) => dealtAt.get(key)), landsAt = Math.max(...times) + FLIGHT_MS;
    return { ...hands[i], times, landsAt, total: landsAt > now ? null : hands[i].total };
  });
}

/** Results and balances stay as they were when the table was last still. */
function withhold(table) {
  table.dealing = true;
  table.seats = table.seats.map((seat) => seat && { ...seat, chips: (seatOf(settled, seat.name) ?? seat).chips });
  for (const part of table.round.seats) {
    const before = settled.deal === table.deal ? partOf(settled, part.name) : null;
    part.insurance_net = before?.insurance_net ?? null;
    part.hands.forEach((hand, i) => (hand.outcome = before?.hands[i]?.outcome ?? null));
  }
}

function reveal(show) {
  clearTimeout(nextLanding);
  const table = structuredClone(latest), game = table.round, now = performance.now();
  const hands = [];
  if (game) {
    hands.push((game.dealer = timed("", [game.dealer], now)[0]));
    for (const part of game.seats) hands.push(...(part.hands = timed(part.name, part.hands, now)));
  }
  const waits = hands.filter((hand) => hand.total === null).map((hand) => hand.landsAt - now);
  if (waits.length) {
    withhold(table);
    nextLanding = setTimeout(() => reveal(show), Math.min(...waits) + 1);
  } else {
    settled = table;
  }
  show(table);
}

/** Calls `show` now, and again as each hand lands. Returns in how many milliseconds each new card is dealt. */
export function deal(table, show) {
  const arrivals = schedule(table);
  latest = { ...table, endsAt: performance.now() + table.seconds * 1000 };
  reveal(show);
  return arrivals;
}

export function stopDealing() {
  clearTimeout(nextLanding);
  latest = null;
}
