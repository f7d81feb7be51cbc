// A published site's service worker, which lets it work with no network after one visit.
// `publish` puts the site's version and its list of files before this, as `self.site`.

const worker = /** @type {any} */ (self);
// Several sites can share a host, and so its caches.
const prefix = `cardrules ${worker.registration.scope} `;
const current = prefix + worker.site.version;

/** A large file's name changes with its content. @param {string} address */
const neverChanges = (address) => /(^|\/)python\/[\w-]+\.bin$/.test(address);

async function keepAll() {
  const cache = await caches.open(current);
  /** @param {string} path */
  const keep = async (path) => {
    const kept = neverChanges(path) && (await caches.match(path));
    if (kept) return cache.put(path, kept);
    await cache.add(new Request(path, { cache: neverChanges(path) ? "force-cache" : "no-cache" }));
  };
  await Promise.all(worker.site.files.map(keep));
  await worker.skipWaiting();
}

async function dropOlder() {
  const older = (await caches.keys()).filter((name) => name.startsWith(prefix) && name !== current);
  await Promise.all(older.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/**
 * The network comes first, so that a site which is published again is seen at once.
 * @param {Request} request
 */
async function answer(request) {
  const address = request.url.replace(/[?#].*/, "").replace(/\/$/, "/index.html");
  const kept = await caches.match(address, { cacheName: current, ignoreVary: true });
  if (!kept) return fetch(request);
  // A browser refuses a page that says it was redirected, as some hosts do to index.html.
  const copy = new Response(kept.body, kept);
  return neverChanges(address) ? copy : fetch(request).catch(() => copy);
}

worker.oninstall = (/** @type {any} */ event) => event.waitUntil(keepAll());
worker.onactivate = (/** @type {any} */ event) => event.waitUntil(dropOlder());
worker.onfetch = (/** @type {any} */ event) => event.respondWith(answer(event.request));
