// What is happening at a table, in sentences.

import drawings from "./cards.js";

export const OUTCOMES = { blackjack: "Blackjack", win: "Win", push: "Push", lose: "Lose", bust: "Bust" };

export const number = (amount) => amount.toLocaleString("en");
export const partOf = (table, name) => table.round?.seats.find((seat) => seat.name === name);
export const seatOf = (table, name) => table.seats.find((seat) => seat?.name === name);

const cardName = (card) => drawings[card ?? "back"].match(/aria-label="(.*?)"/)[1];
const total = (hand) => `${hand.soft && hand.total < 21 ? "soft " : ""}${hand.total}`;

function dealerResult({ dealer }) {
  if (dealer.total > 21) return "The dealer busts.";
  return `The dealer has ${dealer.total === 21 && dealer.cards.length === 2 ? "blackjack" : dealer.total}.`;
}

const FORCED = { stand: "stood", decline: "declined insurance" };
const forcedMove = (part, who) => part?.forced && `No move came, so the table ${FORCED[part.forced]} for ${who}.`;

function insuranceResult(part) {
  const net = part?.insurance_net;
  return net && `Insurance ${net > 0 ? "paid" : "cost"} ${number(Math.abs(net))}.`;
}

function yourResult({ net, insurance }) {
  const result = net ? `you ${net > 0 ? "win" : "lose"} ${number(Math.abs(net))}.` : "you break even.";
  return insurance ? `In all, ${result}` : `Y${result.slice(1)}`;
}

function lastRound({ net, forced }) {
  const result = net ? `${net > 0 ? "won" : "lost"} ${number(Math.abs(net))}` : "broke even";
  return `In your last round, ${forced ? `the table ${FORCED[forced]} for you, and ` : ""}you ${result}.`;
}

function yourTurn(game, part) {
  if (game.phase === "insurance") return `The dealer shows an ace. Insure for ${number(part.hands[0].bet / 2)}?`;
  const index = part.hands.findIndex((hand) => hand.active);
  const which = part.hands.length > 1 ? `, hand ${index + 1} of ${part.hands.length}` : "";
  return `Your turn${which}: ${total(part.hands[index])} against ${game.dealer.soft ? "an ace" : game.dealer.total}.`;
}

/** The one line under the table. A projector has no `me`. */
export function status(table, me) {
  const seat = seatOf(table, me), part = partOf(table, me);
  const earlier = seat?.last && !seat.bet && !part && lastRound(seat.last);
  return [earlier, seat?.notice, forcedMove(part, "you"), insuranceResult(part), stateOfPlay(table, me)].filter(Boolean).join(" ");
}

function stateOfPlay(table, me) {
  const game = table.round, seat = seatOf(table, me), part = partOf(table, me);
  if (game?.turn) {
    if (game.turn === me) return yourTurn(game, part);
    const doing = `${game.turn} is ${game.phase === "insurance" ? "offered insurance" : "playing"}.`;
    if (!seat || part) return doing;
    return `${doing} ${seat.bet ? "You are in the next round." : "Bet to join the next round."}`;
  }
  if (!seat) return game ? `${dealerResult(game)} Place your bets.` : "Take a seat, and place your bet.";
  const next = seat.bet ? "Your bet is in." : seat.chips < 1 ? "You are out of chips." : "Place your bet.";
  return part ? `${dealerResult(game)} ${yourResult(part)} ${next}` : next;
}

export function costOfLeaving(table, me) {
  if (table.round?.turn && partOf(table, me)) return "Your hand stands as it is, and you may lose your bet.";
  const bet = seatOf(table, me)?.bet;
  return `${bet ? `Your bet of ${number(bet)} is returned. ` : ""}Your chips are kept under your name.`;
}

/** Everything on the table. A screen reader is told the sentences that are new. */
export function sentences(table) {
  const holding = (who, hand) =>
    `${who}: ${hand.cards.map(cardName).join(", ")}. ${total(hand)}. ${OUTCOMES[hand.outcome] ?? ""}`;
  const seats = table.seats.filter(Boolean), parts = table.round?.seats ?? [];
  return [
    ...seats.map((seat) => `${seat.name} is ${seat.here ? "seated" : "away"}.`),
    ...seats.filter((seat) => seat.bet).map((seat) => `${seat.name} bets ${number(seat.bet)}.`),
    ...(table.round ? [holding("Dealer", table.round.dealer)] : []),
    ...parts.flatMap((part) => part.hands.map((hand) => holding(part.name, hand))),
    ...parts.filter((part) => part.forced).map((part) => forcedMove(part, part.name)),
    ...parts.filter((part) => part.insurance_net).map((part) => `${part.name}: ${insuranceResult(part)}`),
  ];
}
