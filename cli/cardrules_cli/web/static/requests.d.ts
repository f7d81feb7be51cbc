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

interface Listing {
  key: string;
  title: string;
  about: string;
  // The fewest, and then the most if that differs.
  players: number[];
  age: number | null;
  level: string | null;
  minutes: number | null;
  family: string;
  featured: boolean;
  // Whether it comes from the folder, and not with cardrules.
  own: boolean;
  variant: boolean;
  // All that it and its family are called, in every language.
  names: string;
}

interface Home {
  mayStart: boolean;
  isHost: boolean;
  games: Listing[];
}

interface TableListing {
  id: string;
  title: string;
  names: string[];
  over: boolean;
  // The names of those whose move it is.
  waiting: string[];
  // When it was last used, in seconds since 1970.
  used: number;
}

interface Option {
  name: string;
  label: string;
  about: string;
  usual: string;
  asked: boolean;
  kind: "truth" | "word" | "number";
  words: { value: string; label: string }[];
  mayBeOff: boolean;
  // What it needs, if the value given is wrong.
  problem: string;
}

interface Setup {
  isHost: boolean;
  title: string;
  about: string;
  options: Option[];
  counts: number[];
  decks: { key: string; label: string; own: boolean }[];
  rules: Section[];
  problems: Problem[];
  shared?: boolean;
  // Set for files in the served folder. It changes when one of them is saved.
  version: string | null;
}

// What has been chosen on a set-up form.
interface Choices {
  deck: string | null;
  // Those that differ from the file's, each with what the file said when it was chosen.
  options: Record<string, { value: string; usual: string }>;
  seats: { kind: string; name: string }[];
}
