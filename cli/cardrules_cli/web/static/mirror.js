// Keeps one folder of Python's files in the browser's storage, file by file, for all of a site's tabs.
//
// The store "files" has each file's bytes, by path. The store "stamps" has a number for each, which
// changes whenever it is written. So a tab reads only what another has changed.

/** @param {IDBRequest} request */
const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/**
 * @param {string} name
 * @returns {Promise<IDBDatabase>}
 */
async function database(name) {
  const opening = indexedDB.open(name);
  opening.onupgradeneeded = () => {
    for (const store of ["files", "stamps"]) opening.result.createObjectStore(store);
  };
  return result(opening);
}

export class Mirror {
  /**
   * For each file as it was last stored: its stamp there, and how it looked in the folder.
   * @type {Map<string, { stamp: number, looks: string }>}
   */
  #stored = new Map();

  /**
   * Where the browser allows no storage, the folder lasts as long as the tab.
   * @param {any} files Emscripten's file system.
   * @param {string} folder
   * @param {string} name
   */
  static async of(files, folder, name) {
    files.mkdirTree(folder);
    return new Mirror(files, folder, await database(name).catch(() => null));
  }

  /**
   * @param {any} files
   * @param {string} folder
   * @param {IDBDatabase | null} storage
   */
  constructor(files, folder, storage) {
    this.files = files;
    this.folder = folder;
    this.storage = storage;
  }

  /**
   * Other tabs wait meanwhile. Only a page on HTTPS has locks.
   * @param {() => Promise<void>} work
   */
  alone(work) {
    const name = this.storage?.name;
    return name && navigator.locks ? navigator.locks.request(name, work) : work();
  }

  /** Takes in what other tabs have written or deleted, and returns those paths. */
  async pull() {
    if (!this.storage) return [];
    const reading = this.storage.transaction(["files", "stamps"]);
    const stamps = reading.objectStore("stamps");
    /** @type {[string[], number[]]} */
    const [paths, numbers] = await Promise.all([
      result(stamps.getAllKeys()),
      result(stamps.getAll()),
    ]);
    const now = new Map(paths.map((path, n) => [path, numbers[n]]));
    const gone = [...this.#stored.keys()].filter((path) => !now.has(path));
    const changed = paths.filter((path) => this.#stored.get(path)?.stamp !== now.get(path));
    const contents = await Promise.all(
      changed.map((path) => result(reading.objectStore("files").get(path))),
    );
    for (const path of gone) {
      if (this.files.analyzePath(path).exists) this.files.unlink(path);
      this.#stored.delete(path);
    }
    changed.forEach((path, n) => {
      this.files.mkdirTree(path.slice(0, path.lastIndexOf("/")));
      this.files.writeFile(path, contents[n].bytes);
      this.files.utime(path, contents[n].time, contents[n].time);
      this.#stored.set(path, { stamp: now.get(path) ?? 0, looks: this.#looks(path) });
    });
    return [...gone, ...changed];
  }

  /** Stores what has changed, all of it or none. Returns whether everything is now stored. */
  async push() {
    const now = new Map(this.#paths(this.folder).map((path) => [path, this.#looks(path)]));
    const gone = [...this.#stored.keys()].filter((path) => !now.has(path));
    const changed = [...now].filter(([path, looks]) => this.#stored.get(path)?.looks !== looks);
    if (!gone.length && !changed.length) return true;
    if (!this.storage) return false;
    const stamp = Math.random();
    const writing = this.storage.transaction(["files", "stamps"], "readwrite");
    const [files, stamps] = [writing.objectStore("files"), writing.objectStore("stamps")];
    for (const path of gone) for (const store of [files, stamps]) store.delete(path);
    for (const [path] of changed) {
      files.put({ bytes: this.files.readFile(path), time: +this.files.stat(path).mtime }, path);
      stamps.put(stamp, path);
    }
    const isStored = await new Promise((resolve) => {
      writing.oncomplete = () => resolve(true);
      writing.onabort = () => resolve(false);
    });
    if (!isStored) return false;
    for (const path of gone) this.#stored.delete(path);
    for (const [path, looks] of changed) this.#stored.set(path, { stamp, looks });
    return true;
  }

  /** @param {string} path */
  #looks(path) {
    const { ino, size, mtime } = this.files.stat(path);
    return `${ino} ${size} ${+mtime}`;
  }

  /**
   * @param {string} folder
   * @returns {string[]}
   */
  #paths(folder) {
    /** @type {string[]} */
    const names = this.files.readdir(folder);
    return names
      .filter((name) => name !== "." && name !== "..")
      .map((name) => `${folder}/${name}`)
      .flatMap((path) => (this.files.isDir(this.files.stat(path).mode) ? this.#paths(path) : path));
  }
}
