// The transport under `cardrules serve`: HTTP for requests, and a WebSocket for each table.

const PING_EVERY = 15_000;
const ANSWER_WITHIN = 5_000;

/** @type {Transport} */
export default {
  async request(name, body, hostToken) {
    // The server reads a long body only from the host, so it has to know before it reads.
    const headers = { "Content-Type": "application/json", "Cardrules-Host": hostToken };
    const response = await fetch(`api/${name}`, { method: "POST", headers, body });
    return { status: response.status, text: await response.text() };
  },

  connect(table, hello, onText, onLost) {
    const address = new URL(`socket/${table}`, location.href);
    const socket = new WebSocket(address.href.replace("http", "ws"));
    const closing = new AbortController();
    const { signal } = closing;
    let silence = setTimeout(lose, ANSWER_WITHIN);
    const pings = setInterval(ping, PING_EVERY);

    /** @param {string} text */
    function send(text) {
      if (socket.readyState === WebSocket.OPEN) socket.send(text);
      return socket.readyState === WebSocket.OPEN;
    }
    // A phone that wakes can hold a socket which looks open and is dead, so silence counts as lost.
    function ping() {
      if (!silence && send('{"do":"ping"}')) silence = setTimeout(lose, ANSWER_WITHIN);
    }
    /** @param {MessageEvent} event */
    function hear(event) {
      clearTimeout(silence);
      silence = 0;
      onText(event.data);
    }
    function close() {
      clearTimeout(silence);
      clearInterval(pings);
      closing.abort();
      socket.close();
    }
    function lose() {
      close();
      onLost();
    }

    socket.addEventListener("open", () => send(hello), { signal });
    socket.addEventListener("message", hear, { signal });
    socket.addEventListener("close", lose, { signal });
    addEventListener("online", ping, { signal });
    document.addEventListener("visibilitychange", ping, { signal });
    return { send, close };
  },

  cover: async (game) => `covers/${game}.svg`,
  publishedGames: async () => null,
};
