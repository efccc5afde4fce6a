// A connection to the table that comes back by itself after a drop, a sleep or a restart of the server.

const PING_MS = 5000;

export const roomInLink = new URLSearchParams(location.search.toLowerCase()).get("room") ?? "";

/** Sends `greeting()` on every connection, passes each message to `hear`, and a `lost` message on every drop. */
export function connect(greeting, hear) {
  let socket, retry, answered;

  function open() {
    answered = true;
    socket = new WebSocket(`ws://${location.host}/socket`);
    socket.onopen = () => send(greeting());
    socket.onclose = lost;
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      answered = true;
      if (message.final) close();
      hear(message);
    };
  }

  function hangUp() {
    clearTimeout(retry);
    socket.onopen = socket.onclose = socket.onmessage = null;
    socket.close();
  }

  function lost() {
    hangUp();
    answered = true;
    hear({ type: "lost", reason: "No connection to the table. Trying again…" });
    retry = setTimeout(open, 500 + Math.random() * 1500); // A whole class should not knock at the same instant.
  }

  function close() {
    clearInterval(pulse);
    hangUp();
  }

  function send(message) {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  }

  // A phone that wakes up may hold a socket that looks open and is dead.
  const pulse = setInterval(() => {
    if (!answered) return lost();
    answered = false;
    send({ type: "ping" });
  }, PING_MS);

  open();
  return { send, close };
}
