// Fetches a published site's large files, which cardrules_cli/publishing/packs.py has made.

/** @param {Uint8Array<ArrayBuffer> | undefined} bytes */
const asScript = (bytes) =>
  URL.createObjectURL(new Blob([bytes ?? ""], { type: "text/javascript" }));

export class Packs {
  #unread;
  #received = 0;

  /**
   * @param {URL} site
   * @param {(done: number) => void} onProgress Is told what part has come of those needed to start.
   */
  static async at(site, onProgress) {
    return new Packs(site, await (await fetch(new URL("packs.json", site))).json(), onProgress);
  }

  /**
   * @param {URL} site
   * @param {Record<string, { path: string, size: number }>} index
   * @param {(done: number) => void} onProgress
   */
  constructor(site, index, onProgress) {
    this.site = site;
    this.index = index;
    this.onProgress = onProgress;
    this.#unread = new Set(Object.keys(index));
    this.needed = Object.values(index).reduce((sum, { size }) => sum + size, 0);
    this.needed -= index.extras?.size ?? 0;
  }

  /** @param {string} name */
  isUnread = (name) => this.#unread.has(name);

  /** @param {string} name */
  async #open(name) {
    const { path } = this.index[name];
    const { ok, status, body } = await fetch(new URL(path, this.site));
    if (!ok || !body) throw new Error(`${path}: ${status}`);
    this.#unread.delete(name);
    const counting = new TransformStream({
      transform: (chunk, rest) => {
        this.#received += chunk.length;
        if (this.#received <= this.needed) this.onProgress(this.#received / this.needed);
        rest.enqueue(chunk);
      },
    });
    return body.pipeThrough(counting).pipeThrough(new DecompressionStream("gzip"));
  }

  /**
   * By path.
   * @param {string} name
   */
  async files(name) {
    const bytes = new Uint8Array(await new Response(await this.#open(name)).arrayBuffer());
    let at = bytes.indexOf("\n".charCodeAt(0)) + 1;
    /** @type {Record<string, number>} */
    const sizes = JSON.parse(new TextDecoder().decode(bytes.subarray(0, at)));
    return new Map(
      Object.entries(sizes).map(([path, size]) => [path, bytes.subarray(at, (at += size))]),
    );
  }

  async startPyodide() {
    const interpreter = this.#open("interpreter").then((body) => new Response(body).arrayBuffer());
    const [files, wasm] = await Promise.all([this.files("pyodide"), interpreter]);
    const { loadPyodide } = await import(asScript(files.get("pyodide.mjs")));
    const { default: createPyodideModule } = await import(asScript(files.get("pyodide.asm.mjs")));
    // Pyodide fetches these two for itself. Nothing else that it might ask for is on this site.
    const fetchFile = fetch;
    const headers = { "Content-Type": "application/wasm" };
    self.fetch = async (address) =>
      String(address).endsWith(".wasm")
        ? new Response(wasm, { headers })
        : new Response(files.get("python_stdlib.zip"));
    try {
      const lockFileContents = new TextDecoder().decode(files.get("pyodide-lock.json"));
      const indexURL = this.site.href;
      return await loadPyodide({ indexURL, lockFileContents, createPyodideModule });
    } finally {
      self.fetch = fetchFile;
    }
  }
}
