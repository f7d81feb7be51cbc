// What the gallery, the set-up form and an invitation are sent, and how it travels.

interface Connection {
  // Returns whether it could be sent.
  send(text: string): boolean;
  close(): void;
}

interface Transport {
  // `body` is JSON. So is `text` if the status is 200; otherwise it is the reason.
  request(name: string, body: string, hostToken: string): Promise<{ status: number; text: string }>;
  // Neither callback is called after `close`.
  connect(
    table: string,
    hello: string,
    onText: (text: string) => void,
    onLost: () => void,
  ): Connection;
  // The address of a game's picture.
  cover(game: string): Promise<string>;
  // What the gallery can show before Python is up. Null under a server.
  publishedGames(language: string): Promise<Home | null>;
}

interface Invitation {
  // Those that the host can choose among, the likeliest first.
  addresses: string[];
  link: string;
  // A picture's address, or else `advice` says why no phone can join.
  qr: string;
  advice: string;
}
